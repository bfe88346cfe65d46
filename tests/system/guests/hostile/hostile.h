/* SPDX-License-Identifier: BSD-2-Clause */
/* A PVH guest that breaks every rule it can. It prints "BREACH" if it gets what is not its own. */
#ifndef HOSTILE_H
#define HOSTILE_H

#include "core/base.h"

#include <xen/event_channel.h>
#include <xen/grant_table.h>

#include "noxs_control.h"
#include "noxs_domain.h"

#define ENDS_MAX 32
#define END_RINGS 3
#define END_TEXT 1024

/* The guest's end of one device. It keeps its control page mapped for good. */
struct end {
	struct noxs_device entry;
	struct noxs_control_page *page;
	evtchn_port_t port;
	void *rings[END_RINGS];
	grant_ref_t ring_refs[END_RINGS];
	evtchn_port_t ring_ports[END_RINGS];
	struct noxs_keys keys;
	char text[END_TEXT];
};

extern struct end ends[ENDS_MAX];
extern unsigned int end_count;
extern const struct noxs_device_page *device_page;
/* A domain to go after. */
extern uint32_t victim;

#define for_each_end(each) for (struct end *each = ends; (each) < ends + end_count; (each)++)

/* main.c: a number below `limit`, from the command line's seed. */
uint32_t roll(uint32_t limit);
#define PICK(array) ((array)[roll(ARRAY_SIZE(array))])
void fill_at_random(void *bytes, size_t size);

/* ends.c */
/* NULL if Xen refuses. */
void *map_grant(domid_t owner, grant_ref_t ref);
/* Add the devices that are new in the device page. */
void ends_find(void);
bool end_is_listed(const struct end *end);
void end_set(struct end *end, const char *key, uint32_t number);
/* Publish the keys, and give the back end a moment to answer. */
void end_publish(struct end *end);
void end_switch(struct end *end, uint32_t state);
uint32_t end_back_state(const struct end *end);
/* Close the device, and set the keys of a good handshake. False if the back end stays closed. */
bool end_reset(struct end *end);
/* Returns whether the back end connected. */
bool end_connect(struct end *end);

/* One round of each kind of misbehaviour. Each returns a count that shows how far it got. */
uint32_t scribble(void);
uint32_t cling(void);
uint32_t walk_states(void);
uint32_t vanish(void);
uint32_t offer_bad_rings(void);
uint32_t ask_for_queues(void);
uint32_t ask_xenstore_for_queues(void);
uint32_t abuse_disks(void);
uint32_t abuse_vifs(void);
uint32_t abuse_conduits(void);
uint32_t storm(void);
uint32_t flood_console(void);
uint32_t corrupt_console(void);
uint32_t corrupt_xenstore(void);
uint32_t snoop(void);
uint32_t abuse_hypercall(void);

#endif /* HOSTILE_H */
