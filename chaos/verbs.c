// SPDX-License-Identifier: BSD-2-Clause
/* Every verb. Each is defined, with its options, beside the code that runs it. */
#include "cli.h"

extern const struct verb verb_create, verb_config, verb_config_update, verb_adopt;
extern const struct verb verb_list, verb_domid, verb_domname, verb_uptime, verb_top, verb_events;
extern const struct verb verb_destroy, verb_shutdown, verb_reboot, verb_pause, verb_unpause;
extern const struct verb verb_rename, verb_sysrq, verb_dump_core;
extern const struct verb verb_console, verb_logs;
extern const struct verb verb_mem_set, verb_mem_max, verb_vcpu_list, verb_vcpu_pin, verb_vcpu_set;
extern const struct verb verb_sched_credit2, verb_sched_credit;
extern const struct verb verb_network_attach, verb_network_detach, verb_network_list;
extern const struct verb verb_net_add, verb_net_list, verb_net_remove;
extern const struct verb verb_block_attach, verb_block_detach, verb_block_list;
extern const struct verb verb_info, verb_doctor;
extern const struct verb verb_save, verb_restore, verb_migrate, verb_migrate_receive;
extern const struct verb verb_pool_add, verb_pool_list, verb_pool_remove;
extern const struct verb verb_bake, verb_baked_list, verb_baked_remove, verb_baked_export;
extern const struct verb verb_baked_import, verb_fork;
extern const struct verb verb_image_pull, verb_image_import, verb_image_list, verb_image_remove;
extern const struct verb verb_run, verb_exec, verb_cp, verb_wait;
extern const struct verb verb_volume_list, verb_volume_remove;

/* clang-format off */
const struct verb *const verbs[] = {
	&verb_create, &verb_config, &verb_config_update, &verb_adopt,
	&verb_list, &verb_domid, &verb_domname, &verb_uptime, &verb_top, &verb_events,
	&verb_destroy, &verb_shutdown, &verb_reboot, &verb_pause, &verb_unpause, &verb_rename,
	&verb_console, &verb_logs, &verb_sysrq, &verb_dump_core,
	&verb_mem_set, &verb_mem_max, &verb_vcpu_list, &verb_vcpu_pin, &verb_vcpu_set,
	&verb_sched_credit2, &verb_sched_credit,
	&verb_network_attach, &verb_network_detach, &verb_network_list,
	&verb_net_add, &verb_net_list, &verb_net_remove,
	&verb_block_attach, &verb_block_detach, &verb_block_list,
	&verb_info, &verb_doctor,
	&verb_save, &verb_restore, &verb_migrate, &verb_migrate_receive,
	&verb_pool_add, &verb_pool_list, &verb_pool_remove,
	&verb_bake, &verb_baked_list, &verb_baked_remove, &verb_baked_export, &verb_baked_import,
	&verb_fork,
	&verb_image_pull, &verb_image_import, &verb_image_list, &verb_image_remove,
	&verb_run, &verb_exec, &verb_cp, &verb_wait, &verb_volume_list, &verb_volume_remove,
	NULL,
};
/* clang-format on */
