// SPDX-License-Identifier: BSD-2-Clause
/*
 * A vif on Open vSwitch. Its port outlives the interface, and even a reboot. So each
 * of ours says which interface it was made for, and is removed once that has gone.
 */
#include <ctype.h>
#include <stdatomic.h>
#include <xenctrl.h>

#include "network.h"
#include "ovsdb.h"
#include "state/record.h"

/* libchaos waits 10 s for an answer. */
#define TIMEOUT_MS 8000
#define SWITCH_TIMEOUT_MS 7000
#define VLAN_MOST 4095
#define STAMP_SIZE 64
#define BRIDGE_LIST_SIZE 150

enum {
	FOUND_BRIDGES,
	FOUND_PORT,
	FOUND_INTERFACE
};
static const char look[] =
	"[{'op': 'select', 'table': 'Bridge', 'where': [], 'columns': ['name']},"
	" {'op': 'select', 'table': 'Port', 'where': [['name', '==', '$name']],"
	"  'columns': ['_uuid']},"
	" {'op': 'select', 'table': 'Interface', 'where': [['name', '==', '$name']],"
	"  'columns': ['type']}]";

/* The database drops a port that no bridge has, and its interface. */
#define DROP_STALE                                         \
	"{'op': 'mutate', 'table': 'Bridge', 'where': []," \
	" 'mutations': [['ports', 'delete', '$stale']]}"

enum {
	ADDED_CONFIGURATION = 5
};
static const char add[] =
	"[" DROP_STALE ","
	" {'op': 'insert', 'table': 'Interface', 'uuid-name': 'interface', 'row': {"
	"  'name': '$name', 'external_ids': ['map', [['attached-mac', '$mac'],"
	"   ['xen-vm-name', '$guest'], ['xen-vm-uuid', '$uuid']]]}},"
	" {'op': 'insert', 'table': 'Port', 'uuid-name': 'port', 'row': {"
	"  'name': '$name', 'interfaces': ['named-uuid', 'interface'],"
	"  'tag': '$tag', 'trunks': '$trunks', 'other_config': ['map', [['transient', 'true']]],"
	"  'external_ids': ['map', [['owner', 'xendevd'], ['xendevd-link', '$stamp']]]}},"
	" {'op': 'mutate', 'table': 'Bridge', 'where': [['name', '==', '$bridge']],"
	"  'mutations': [['ports', 'insert', ['named-uuid', 'port']]]},"
	" {'op': 'mutate', 'table': 'Open_vSwitch', 'where': [],"
	"  'mutations': [['next_cfg', '+=', 1]]},"
	" {'op': 'select', 'table': 'Open_vSwitch', 'where': [], 'columns': ['next_cfg']}]";

/* Unless it is told, a bridge follows its smallest port, and one guest would change it for all. */
static const char keep_mtu[] =
	"[{'op': 'update', 'table': 'Interface', 'row': {'mtu_request': '$mtu'},"
	"  'where': [['name', '==', '$bridge'], ['mtu_request', '==', ['set', []]]]}]";

enum {
	APPLIED_INTERFACE = 1
};
static const char await[] =
	"[{'op': 'wait', 'table': 'Open_vSwitch', 'where': [['cur_cfg', '<', '$configuration']],"
	"  'columns': ['cur_cfg'], 'until': '==', 'rows': [], 'timeout': '$timeout'},"
	" {'op': 'select', 'table': 'Interface', 'where': [['name', '==', '$name']],"
	"  'columns': ['ofport', 'error']}]";

static const char list_ours[] =
	"[{'op': 'select', 'table': 'Port', 'columns': ['_uuid', 'name', 'external_ids'],"
	"  'where': [['external_ids', 'includes', ['map', [['owner', 'xendevd']]]]]}]";

/* While this is false, a vif's removal costs no look at the database. */
static atomic_bool may_have_ports = true;

/* An index is not used again until the next boot. */
static void make_stamp(char stamp[STAMP_SIZE], const char *boot, int index)
{
	snprintf(stamp, STAMP_SIZE, "%s/%d", boot, index);
}

static int read_boot_id(char boot[UUID_SIZE], struct chaos_error *error)
{
	if (!read_line(boot, UUID_SIZE, "/proc/sys/kernel/random/boot_id"))
		return error_errno(error, "cannot read the boot id");
	return 0;
}

/* Until a restarting guest has taken over its UUID, its domain has its record's token. */
static void bind_guest(struct ovsdb *db, uint32_t domid)
{
	cleanup_close int run = open(RUN_FOLDER, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	xc_interface *xen = xc_interface_open(NULL, NULL, 0);
	char uuid[UUID_SIZE] = "";
	struct record record;
	xc_domaininfo_t info;
	bool found;

	if (xen && !xc_domain_getinfo_single(xen, domid, &info))
		uuid_to_text(uuid, info.handle);
	found = *uuid && (!record_open(&record, run, FOLDER_UUIDS, uuid, RECORD_PEEK) ||
			  !record_open(&record, run, FOLDER_DOMAINS, uuid, RECORD_PEEK));
	ovsdb_bind_text(db, "guest", found ? record.facts.name : "");
	ovsdb_bind_text(db, "uuid", found ? record.facts.uuid : uuid);
	if (found)
		record_close(&record);
	if (xen)
		xc_interface_close(xen);
}

/* Take one VLAN number after `mark` into the set. */
static bool take_vlan(const char **text, char mark, struct json_object *set)
{
	unsigned long vlan;
	char *end;

	if (**text != mark || !isdigit((*text)[1]))
		return false;
	vlan = strtoul(*text + 1, &end, 10);
	if (vlan > VLAN_MOST || json_object_array_add(set, json_object_new_int(vlan)))
		return false;
	*text = end;
	return true;
}

/* "NAME[.TAG][:TRUNK]..." */
static int bind_bridge(struct ovsdb *db, const char *text, char name[IFNAMSIZ],
		       struct chaos_error *error)
{
	struct json_object *tag = ovsdb_bind_set(db, "tag"), *trunks = ovsdb_bind_set(db, "trunks");
	size_t length = strcspn(text, ".:");
	const char *rest = text + length;

	if (!tag || !trunks)
		return error_no_memory(error);
	take_vlan(&rest, '.', tag);
	while (take_vlan(&rest, ':', trunks))
		continue;
	if (!length || length >= IFNAMSIZ || *rest)
		return error_set(
			error, CHAOS_ERROR_INVALID,
			"bridge \"%s\" must be like br0, br0.TAG or br0:TRUNK:TRUNK, with VLANs up to %d",
			text, VLAN_MOST);
	snprintf(name, IFNAMSIZ, "%.*s", (int)length, text);
	ovsdb_bind_text(db, "bridge", name);
	return 0;
}

static int check_bridge(const struct ovsdb *db, const char *wanted, struct chaos_error *error)
{
	char list[BRIDGE_LIST_SIZE] = "";

	for (size_t row = 0; row < ovsdb_rows(db, FOUND_BRIDGES); row++) {
		const char *name = ovsdb_text(ovsdb_cell(db, FOUND_BRIDGES, row, "name"));
		size_t used = strlen(list);

		if (name && !strcmp(name, wanted))
			return 0;
		if (name && used + strlen(name) + 2 < sizeof(list))
			snprintf(list + used, sizeof(list) - used, "%s%s", used ? ", " : "", name);
	}
	return error_set(error, CHAOS_ERROR_NOT_FOUND,
			 "Open vSwitch has no bridge \"%s\" (bridges there: %s)", wanted,
			 *list ? list : "none");
}

/* A plain port with this name is left from an earlier interface. A bond or a tunnel is not. */
static int bind_namesake(struct ovsdb *db, const char *name, struct chaos_error *error)
{
	const char *type = ovsdb_text(ovsdb_cell(db, FOUND_INTERFACE, 0, "type"));
	struct json_object *port = ovsdb_cell(db, FOUND_PORT, 0, "_uuid");

	if (!port && !type)
		ovsdb_bind_set(db, "stale");
	else if (port && type && (!*type || !strcmp(type, "system")))
		ovsdb_bind(db, "stale", json_object_get(port));
	else
		return error_set(error, CHAOS_ERROR_EXISTS,
				 "the name \"%s\" is taken in Open vSwitch", name);
	return 0;
}

static int await_switch(struct ovsdb *db, struct chaos_error *error)
{
	int64_t left = db->deadline_ms - monotonic_ms() - (TIMEOUT_MS - SWITCH_TIMEOUT_MS);
	const char *cause;

	ovsdb_bind(db, "configuration",
		   json_object_get(ovsdb_cell(db, ADDED_CONFIGURATION, 0, "next_cfg")));
	ovsdb_bind(db, "timeout", json_object_new_int(left > 0 ? left : 0));
	if (ovsdb_transact(db, await, error)) {
		if (error->code != CHAOS_ERROR_TIMEOUT)
			return -1;
		return error_set(error, CHAOS_ERROR_TIMEOUT,
				 "ovs-vswitchd did not take the port within %d s (is it running?)",
				 SWITCH_TIMEOUT_MS / 1000);
	}
	if (json_object_get_int(ovsdb_cell(db, APPLIED_INTERFACE, 0, "ofport")) > 0)
		return 0;
	cause = ovsdb_text(ovsdb_cell(db, APPLIED_INTERFACE, 0, "error"));
	return error_set(error, CHAOS_ERROR_SYSTEM, "ovs-vswitchd refused the port: %.200s",
			 cause ? cause : "see its log");
}

static int add_port(struct ovsdb *db, const struct hotplug *request, struct link *link,
		    struct chaos_error *error)
{
	const char *name = link->new_name ? link->new_name : link->name;
	const char *mac = hotplug_key(request, "mac");
	char bridge[IFNAMSIZ], boot[UUID_SIZE], stamp[STAMP_SIZE];
	int bridge_mtu, result;

	ovsdb_bind_text(db, "name", name);
	if (read_boot_id(boot, error) ||
	    bind_bridge(db, hotplug_key(request, "bridge"), bridge, error) ||
	    ovsdb_transact(db, look, error) || check_bridge(db, bridge, error) ||
	    bind_namesake(db, name, error))
		return -1;
	bridge_mtu = link_mtu(bridge);
	if (!link->mtu)
		link->mtu = bridge_mtu > 0 ? bridge_mtu : NETWORK_DEFAULT_MTU;
	ovsdb_bind(db, "mtu", json_object_new_int(bridge_mtu));
	if (((int)link->mtu < bridge_mtu && ovsdb_transact(db, keep_mtu, error)) ||
	    link_turn_ipv6_off(link, error) || link_place(link, NULL, true, error))
		return -1;

	make_stamp(stamp, boot, link->index);
	ovsdb_bind_text(db, "stamp", stamp);
	ovsdb_bind_text(db, "mac", mac ? mac : "");
	bind_guest(db, request->device.domid);
	result = ovsdb_transact(db, add, error);
	/* The vif may have gone, and been swept for, before its port was there. */
	may_have_ports = true;
	if (link_index(link->name) != link->index)
		queue_sweep();
	return result ? -1 : await_switch(db, error);
}

int ovs_join(const struct hotplug *request, struct link *link, struct chaos_error *error)
{
	cleanup(ovsdb_close) struct ovsdb db = { .fd = -1 };

	if (!hotplug_key(request, "bridge"))
		return error_set(error, CHAOS_ERROR_INVALID, "it names no bridge");
	return ovsdb_open(&db, TIMEOUT_MS, error) ?: add_port(&db, request, link, error);
}

static int drop_stale(struct ovsdb *db, struct chaos_error *error)
{
	struct json_object *stale = ovsdb_bind_set(db, "stale");
	char boot[UUID_SIZE], stamp[STAMP_SIZE];

	if (!stale)
		return error_no_memory(error);
	if (read_boot_id(boot, error) || ovsdb_transact(db, list_ours, error))
		return -1;
	for (size_t row = 0; row < ovsdb_rows(db, 0); row++) {
		const char *name = ovsdb_text(ovsdb_cell(db, 0, row, "name"));
		const char *made_for =
			ovsdb_map_text(ovsdb_cell(db, 0, row, "external_ids"), "xendevd-link");

		if (!name || !made_for)
			continue;
		make_stamp(stamp, boot, link_index(name));
		if (!strcmp(stamp, made_for))
			may_have_ports = true;
		else if (json_object_array_add(stale,
					       json_object_get(ovsdb_cell(db, 0, row, "_uuid"))))
			return error_no_memory(error);
	}
	return json_object_array_length(stale) ? ovsdb_transact(db, "[" DROP_STALE "]", error) : 0;
}

int ovs_sweep(void)
{
	cleanup(ovsdb_close) struct ovsdb db = { .fd = -1 };
	struct chaos_error error;

	if (!atomic_exchange(&may_have_ports, false))
		return 0;
	/* Most hosts have no Open vSwitch, which is not worth a line. */
	if (!ovsdb_open(&db, TIMEOUT_MS, &error)) {
		if (!drop_stale(&db, &error))
			return 0;
		service_log("cannot remove the ports of vifs that have gone: %s", error.message);
	}
	may_have_ports = true;
	return -1;
}
