# SPDX-License-Identifier: BSD-2-Clause
"""What this package uses of chaos.h. `make lint` compares it with the header."""

from ._native import (
    ERROR,
    EXIT,
    I64,
    INT,
    NEW_TEXT,
    POINTER,
    TEXT,
    TEXT_OR_NONE,
    TEXTS,
    U16,
    U32,
    U64,
    VOID,
    Function,
)

CREATE_PAUSED = 1 << 0
CREATE_NO_LOG = 1 << 2
SAVE_CONTINUE = 1 << 0
SAVE_PAUSED = 1 << 1
RESTORE_FORCE = 1 << 16
DETACH_FORCE = 1 << 0
EXEC_TERMINAL = 1 << 0
EXEC_BOUND = 1 << 1
NETWORK_INTERNAL = 1 << 0
LOG_PREVIOUS = 1 << 2
LOG_POLL = 1 << 3

version = Function("version", TEXT)
exit_word = Function("exit_word", TEXT_OR_NONE, U32)
phase_word = Function("phase_word", TEXT_OR_NONE, U32)

# Configs
settings_new = Function("settings_new", POINTER, ERROR)
settings_load = Function("settings_load", POINTER, TEXT, ERROR)
settings_parse = Function("settings_parse", POINTER, TEXT, TEXT, ERROR)
settings_free = Function("settings_free", VOID, POINTER)
settings_set = Function("settings_set", INT, POINTER, TEXT, TEXT_OR_NONE, ERROR)
settings_add = Function("settings_add", INT, POINTER, TEXT, TEXT, ERROR)
settings_add_device = Function("settings_add_device", INT, POINTER, TEXT, TEXTS, ERROR)
settings_set_directory = Function("settings_set_directory", INT, POINTER, TEXT_OR_NONE, ERROR)
config_new = Function("config_new", POINTER, POINTER, ERROR)
config_copy = Function("config_copy", POINTER, POINTER, ERROR)
config_free = Function("config_free", VOID, POINTER)
config_format = Function("config_format", NEW_TEXT, POINTER, ERROR)
config_json = Function("config_json", NEW_TEXT, POINTER, ERROR)
config_get_string = Function("config_get_string", TEXT_OR_NONE, POINTER, TEXT, U32)
config_get_number = Function("config_get_number", U64, POINTER, TEXT, U32)
config_label = Function("config_label", TEXT_OR_NONE, POINTER, TEXT)
config_warning = Function("config_warning", TEXT_OR_NONE, POINTER, U32)

# Hosts
host_open = Function("host_open", POINTER, ERROR)
host_close = Function("host_close", VOID, POINTER)
host_has_daemon = Function("host_has_daemon", INT, POINTER)
info_read = Function("info_read", POINTER, POINTER, ERROR)
info_free = Function("info_free", VOID, POINTER)
info_name = Function("info_name", TEXT_OR_NONE, POINTER, U32)
info_text = Function("info_text", TEXT, POINTER, TEXT)
info_number = Function("info_number", I64, POINTER, TEXT)

# Guests
guest_find = Function("guest_find", POINTER, POINTER, TEXT, ERROR)
guest_find_uuid = Function("guest_find_uuid", POINTER, POINTER, TEXT, ERROR)
guest_refresh = Function("guest_refresh", POINTER, POINTER, ERROR)
guest_list = Function("guest_list", POINTER, POINTER, ERROR)
guest_list_free = Function("guest_list_free", VOID, POINTER)
guest_free = Function("guest_free", VOID, POINTER)
guest_name = Function("guest_name", TEXT_OR_NONE, POINTER)
guest_uuid = Function("guest_uuid", TEXT, POINTER)
guest_id = Function("guest_id", U32, POINTER)
guest_state = Function("guest_state", U32, POINTER)
guest_phase = Function("guest_phase", U32, POINTER)
guest_memory_kib = Function("guest_memory_kib", U64, POINTER)
guest_shared_kib = Function("guest_shared_kib", U64, POINTER)
guest_vcpus = Function("guest_vcpus", U32, POINTER)
guest_cpu_ns = Function("guest_cpu_ns", U64, POINTER)
guest_exit = Function("guest_exit", EXIT, POINTER)
guest_config = Function("guest_config", POINTER, POINTER, ERROR)
guest_addresses = Function("guest_addresses", NEW_TEXT, POINTER, ERROR)
guest_pause = Function("guest_pause", INT, POINTER, ERROR)
guest_unpause = Function("guest_unpause", INT, POINTER, ERROR)
guest_shutdown = Function("guest_shutdown", INT, POINTER, ERROR)
guest_reboot = Function("guest_reboot", INT, POINTER, ERROR)
guest_rename = Function("guest_rename", INT, POINTER, TEXT, ERROR)
guest_set_memory = Function("guest_set_memory", INT, POINTER, U64, ERROR)
guest_set_vcpus = Function("guest_set_vcpus", INT, POINTER, U32, ERROR)
guest_update_config = Function("guest_update_config", INT, POINTER, POINTER, ERROR)
guest_destroy = Function("guest_destroy", INT, POINTER, ERROR)
guest_cancel = Function("guest_cancel", INT, POINTER, ERROR)
guest_wait_ready = Function("guest_wait_ready", INT, POINTER, INT, ERROR)
guest_wait_exit = Function("guest_wait_exit", INT, POINTER, INT, POINTER, ERROR)
guest_save = Function("guest_save", INT, POINTER, TEXT, U32, INT, POINTER, POINTER, ERROR)
guest_fork = Function("guest_fork", POINTER, POINTER, TEXTS, TEXTS, U32, INT, ERROR)
device_attach = Function("device_attach", INT, POINTER, U32, TEXT, ERROR)
device_detach = Function("device_detach", INT, POINTER, U32, TEXT, U32, ERROR)

# Jobs
job_create = Function("job_create", POINTER, POINTER, POINTER, U32, ERROR)
job_restore = Function("job_restore", POINTER, POINTER, TEXT, TEXTS, U32, ERROR)
job_wait_ready = Function("job_wait_ready", POINTER, POINTER, INT, ERROR)
job_pool_add = Function("job_pool_add", POINTER, POINTER, POINTER, U32, ERROR)
job_fd = Function("job_fd", INT, POINTER)
job_cancel = Function("job_cancel", VOID, POINTER)
job_finish = Function("job_finish", INT, POINTER, POINTER, ERROR)
job_free = Function("job_free", VOID, POINTER)

# Commands and files
run = Function("run", POINTER, POINTER, POINTER, POINTER, ERROR)
guest_exec = Function("guest_exec", POINTER, POINTER, TEXTS, TEXTS, U32, POINTER, ERROR)
process_wait = Function("process_wait", INT, POINTER, INT, POINTER, ERROR)
process_signal = Function("process_signal", VOID, POINTER, INT)
process_resize = Function("process_resize", VOID, POINTER, U16, U16)
process_guest = Function("process_guest", POINTER, POINTER)
process_free = Function("process_free", VOID, POINTER)
guest_copy_to = Function(
    "guest_copy_to", INT, POINTER, TEXT_OR_NONE, INT, TEXT, POINTER, POINTER, ERROR
)
guest_copy_from = Function(
    "guest_copy_from", INT, POINTER, TEXT, TEXT_OR_NONE, INT, POINTER, POINTER, ERROR
)

# Baked images
baked_create = Function("baked_create", INT, POINTER, POINTER, TEXT, INT, POINTER, POINTER, ERROR)
baked_create_from = Function("baked_create_from", INT, POINTER, TEXT, INT, POINTER, POINTER, ERROR)
baked_remove = Function("baked_remove", INT, POINTER, TEXT, ERROR)
baked_export = Function(
    "baked_export", INT, POINTER, TEXT, TEXT_OR_NONE, INT, POINTER, POINTER, ERROR
)
baked_import = Function(
    "baked_import", INT, POINTER, TEXT, TEXT_OR_NONE, INT, POINTER, POINTER, ERROR
)
baked_list = Function("baked_list", POINTER, POINTER, ERROR)
baked_list_free = Function("baked_list_free", VOID, POINTER)
baked_name = Function("baked_name", TEXT, POINTER)
baked_config = Function("baked_config", POINTER, POINTER)
baked_failure = Function("baked_failure", TEXT_OR_NONE, POINTER)
baked_time_ns = Function("baked_time_ns", U64, POINTER)
baked_bytes = Function("baked_bytes", U64, POINTER)

# Container images and volumes
image_import = Function(
    "image_import", INT, POINTER, TEXT, TEXT_OR_NONE, INT, POINTER, POINTER, ERROR
)
image_pull = Function("image_pull", INT, POINTER, TEXT, TEXT_OR_NONE, POINTER, POINTER, ERROR)
image_remove = Function("image_remove", INT, POINTER, TEXT, ERROR)
image_find = Function("image_find", POINTER, POINTER, TEXT, ERROR)
image_free = Function("image_free", VOID, POINTER)
image_list = Function("image_list", POINTER, POINTER, ERROR)
image_list_free = Function("image_list_free", VOID, POINTER)
image_id = Function("image_id", TEXT, POINTER)
image_name = Function("image_name", TEXT_OR_NONE, POINTER, U32)
image_volume = Function("image_volume", TEXT_OR_NONE, POINTER, U32)
image_bytes = Function("image_bytes", U64, POINTER)
image_time_ns = Function("image_time_ns", U64, POINTER)
image_failure = Function("image_failure", TEXT_OR_NONE, POINTER)
volume_list = Function("volume_list", POINTER, POINTER, ERROR)
volume_list_free = Function("volume_list_free", VOID, POINTER)
volume_name = Function("volume_name", TEXT, POINTER)
volume_bytes = Function("volume_bytes", U64, POINTER)
volume_remove = Function("volume_remove", INT, POINTER, TEXT, ERROR)

# Networks
network_add = Function("network_add", INT, POINTER, TEXT, TEXTS, U32, ERROR)
network_remove = Function("network_remove", INT, POINTER, TEXT, ERROR)
network_list = Function("network_list", POINTER, POINTER, ERROR)
network_list_free = Function("network_list_free", VOID, POINTER)
network_name = Function("network_name", TEXT, POINTER)
network_subnet = Function("network_subnet", TEXT, POINTER)
network_subnet6 = Function("network_subnet6", TEXT_OR_NONE, POINTER)
network_gateway = Function("network_gateway", TEXT, POINTER)
network_flags = Function("network_flags", U32, POINTER)
network_guests = Function("network_guests", U32, POINTER)

# Pools
pool_remove = Function("pool_remove", INT, POINTER, POINTER, ERROR)
pool_list = Function("pool_list", POINTER, POINTER, ERROR)
pool_list_free = Function("pool_list_free", VOID, POINTER)
pool_config = Function("pool_config", POINTER, POINTER)
pool_failure = Function("pool_failure", TEXT_OR_NONE, POINTER)
pool_target = Function("pool_target", U32, POINTER)
pool_ready = Function("pool_ready", U32, POINTER)
pool_hits = Function("pool_hits", U64, POINTER)

# Events and logs
events_open = Function("events_open", POINTER, POINTER, ERROR)
events_resume = Function("events_resume", POINTER, POINTER, TEXT, ERROR)
events_cursor = Function("events_cursor", TEXT, POINTER)
events_close = Function("events_close", VOID, POINTER)
events_fd = Function("events_fd", INT, POINTER)
events_next = Function("events_next", INT, POINTER, POINTER, ERROR)
event_word = Function("event_word", TEXT, POINTER)
event_time_ns = Function("event_time_ns", U64, POINTER)
event_guest_name = Function("event_guest_name", TEXT_OR_NONE, POINTER)
event_guest_uuid = Function("event_guest_uuid", TEXT_OR_NONE, POINTER)
event_guest_id = Function("event_guest_id", U32, POINTER)
event_exit = Function("event_exit", EXIT, POINTER)
log_open = Function("log_open", POINTER, POINTER, TEXT, U32, ERROR)
log_read = Function("log_read", I64, POINTER, POINTER, U64, ERROR)
log_fd = Function("log_fd", INT, POINTER)
log_close = Function("log_close", VOID, POINTER)
