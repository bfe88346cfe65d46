/* SPDX-License-Identifier: BSD-2-Clause */
/* Reading a DNS query and making its reply, with ldns. */
#ifndef DNS_H
#define DNS_H

#include <stdbool.h>

#include <ldns/ldns.h>

#include "base/cleanup.h"

DEFINE_CLEANUP(free_packet_at, ldns_pkt, ldns_pkt_free)
#define cleanup_packet cleanup(free_packet_at)

/* NULL unless it is a query with one question, and at most one record beside it. */
ldns_pkt *dns_read_query(const uint8_t *bytes, size_t size);

static inline const ldns_rr *dns_question(const ldns_pkt *packet)
{
	return ldns_rr_list_rr(ldns_pkt_question(packet), 0);
}

/*
 * Give a new packet the query's header and question. False if it is then whole: it refuses all but
 * a question in the class IN, and transfers too. `size` is that of the largest query.
 */
bool dns_begin_reply(ldns_pkt *reply, const ldns_pkt *query, uint16_t size);
/* This takes the record, which is NULL if there was no memory for it. */
void dns_add(ldns_pkt *reply, ldns_pkt_section section, ldns_rr *record);
/* A record for the question's name. This takes the value in the same way. */
void dns_add_answer(ldns_pkt *reply, ldns_rr_type type, uint32_t ttl, ldns_rdf *value);
/* Returns its size, or 0 if it does not fit. */
size_t dns_write(const ldns_pkt *reply, uint8_t *bytes, size_t room);

#endif
