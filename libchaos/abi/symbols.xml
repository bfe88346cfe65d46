<abi-corpus version='2.4' architecture='elf-amd-x86_64' soname='libchaos.so.1'>
<!-- SPDX-License-Identifier: BSD-2-Clause -->
  <elf-function-symbols>
    <elf-symbol name='chaos_baked_bytes' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_baked_config' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_baked_create' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_baked_create_from' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_baked_export' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_baked_failure' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_baked_import' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_baked_list' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_baked_list_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_baked_name' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_baked_remove' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_baked_time_ns' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_conduit_connect' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_copy' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_format' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_get_number' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_get_string' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_json' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_label' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_load' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_new' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_next_cpu' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_number' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_parse' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_read' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_string' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_config_warning' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_cpupool_id' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_cpupool_list' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_cpupool_list_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_cpupool_name' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_cpupool_parameter' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_cpupool_scheduler' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_cpupool_tune' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_device_attach' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_device_back_key' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_device_detach' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_device_front_key' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_device_id' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_device_list' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_device_list_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_device_path' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_dry_run_close' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_dry_run_create' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_dry_run_open' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_dry_run_reserve' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_dry_run_restore' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_error_word' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_event_exit' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_event_guest_id' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_event_guest_name' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_event_guest_uuid' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_event_kind' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_event_time_ns' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_event_word' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_events_close' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_events_cursor' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_events_fd' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_events_next' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_events_open' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_events_resume' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_exit_word' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_finding_list' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_finding_list_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_finding_remedy' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_finding_subject' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_finding_text' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_finding_verdict' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_add_directory' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_addresses' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_adopt' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_cancel' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_config' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_copy_from' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_copy_to' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_cpu_ns' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_create' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_destroy' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_dump_core' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_exec' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_exit' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_find' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_find_uuid' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_fork' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_has_network' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_id' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_list' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_list_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_memory_kib' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_migrate' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_migrate_with' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_name' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_pause' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_phase' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_read_memory' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_reboot' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_refresh' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_rename' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_reports_ready' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_restore' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_save' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_set_maxmem' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_set_memory' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_set_share' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_set_vcpus' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_share' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_shared_kib' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_shell' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_shutdown' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_shutdown_code' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_state' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_step' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_store' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_sysrq' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_type' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_unpause' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_update_config' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_uptime_ms' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_uuid' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_vcpus' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_wait_ended' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_wait_exit' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_wait_ready' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_waive_ready' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_guest_write_memory' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_host_close' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_host_drains_consoles' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_host_has_daemon' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_host_open' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_bytes' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_failure' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_file' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_find' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_id' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_import' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_import_files' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_list' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_list_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_name' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_pull' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_remove' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_time_ns' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_image_volume' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_info_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_info_name' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_info_number' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_info_read' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_info_text' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_bake' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_cancel' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_create' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_export' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_fd' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_finish' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_import' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_migrate' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_pool_add' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_progress' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_restore' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_save' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_wait_ended' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_job_wait_ready' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_log_close' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_log_fd' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_log_open' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_log_read' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_migration_receive' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_network_add' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_network_flags' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_network_gateway' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_network_guests' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_network_list' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_network_list_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_network_name' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_network_remove' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_network_subnet6' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_network_subnet' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_phase_word' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_pool_add' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_pool_config' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_pool_failure' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_pool_hits' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_pool_list' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_pool_list_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_pool_ready' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_pool_remove' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_pool_target' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_process_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_process_guest' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_process_resize' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_process_signal' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_process_wait' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_reservation_address' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_reservation_close' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_reservation_open' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_reservation_wait' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_run' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_settings_add' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_settings_add_device' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_settings_copy' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_settings_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_settings_load' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_settings_new' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_settings_parse' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_settings_set' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_settings_set_directory' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_settings_set_option' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_standin_accept' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_standin_close' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_standin_fd' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_standin_hold' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_standin_idle_ms' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_standin_open' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_standin_refuse' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_usage_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_usage_get' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_usage_read' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_vcpu_cpu' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_vcpu_cpu_ns' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_vcpu_hard_affinity' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_vcpu_list' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_vcpu_list_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_vcpu_pin' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_vcpu_soft_affinity' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_vcpu_state' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_version' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_volume_bytes' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_volume_list' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_volume_list_free' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_volume_name' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
    <elf-symbol name='chaos_volume_remove' version='CHAOS_1' is-default-version='yes' type='func-type' binding='global-binding' visibility='default-visibility' is-defined='yes'/>
  </elf-function-symbols>
  <abi-instr address-size='64' path='libchaos/api/addresses.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' hash='65b2d157027b431a' id='a84c031d'/>
    <array-type-def dimensions='1' type-id='a84c031d' size-in-bits='8160' hash='042e9d1d2447b4d2' id='b54257c4'>
      <subrange length='1020' lower-bound='0' upper-bound='1019' type-id='f0981eeb' size-in-bits='64' is-anonymous='yes' hash='953e7b5d899882ed' id='c5fb4c9c'/>
    </array-type-def>
    <enum-decl name='chaos_error_code' size-in-bits='32' alignment-in-bits='32' hash='9d7d6b939038342b' id='35517597'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='CHAOS_ERROR_SYSTEM' value='1'/>
      <enumerator name='CHAOS_ERROR_INVALID' value='2'/>
      <enumerator name='CHAOS_ERROR_UNSUPPORTED' value='3'/>
      <enumerator name='CHAOS_ERROR_NOT_FOUND' value='4'/>
      <enumerator name='CHAOS_ERROR_EXISTS' value='5'/>
      <enumerator name='CHAOS_ERROR_NO_MEMORY' value='6'/>
      <enumerator name='CHAOS_ERROR_UNAVAILABLE' value='7'/>
      <enumerator name='CHAOS_ERROR_TIMEOUT' value='8'/>
      <enumerator name='CHAOS_ERROR_ENDED' value='9'/>
      <enumerator name='CHAOS_ERROR_CANCELLED' value='10'/>
      <enumerator name='CHAOS_ERROR_IN_DOUBT' value='11'/>
      <enumerator name='CHAOS_ERROR_NO_COMMAND' value='12'/>
      <enumerator name='CHAOS_ERROR_CANNOT_RUN' value='13'/>
    </enum-decl>
    <type-decl name='int' size-in-bits='32' hash='09d17c08f594edc7' id='95e97e5e'/>
    <class-decl name='chaos_error' is-struct='yes' visibility='default' size-in-bits='8192' hash='eb22549e509d1478' id='56a6d21e'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='code' type-id='35517597' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='message' type-id='b54257c4' visibility='default'/>
      </data-member>
    </class-decl>
    <type-decl name='unnamed-enum-underlying-type-32' size-in-bits='32' alignment-in-bits='32' is-anonymous='yes' hash='5181a58e665b3619' id='9cac1fee'/>
    <type-decl name='unsigned long int' size-in-bits='64' hash='8fdc5eea2983a729#2' id='f0981eeb'/>
    <pointer-type-def type-id='56a6d21e' size-in-bits='64' hash='ff0323cda0e03385' id='9a2dd424'/>
    <pointer-type-def type-id='a84c031d' size-in-bits='64' hash='e533f42d1dd4942c' id='26a90f95'/>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52d7'/>
    <pointer-type-def type-id='139d52d7' size-in-bits='64' id='dda9a447'/>
    <function-decl name='chaos_guest_addresses' mangled-name='chaos_guest_addresses' visibility='default' binding='global' elf-symbol-id='chaos_guest_addresses@@CHAOS_1' hash='f19d1e3e2f67323a'>
      <parameter type-id='dda9a447'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='26a90f95'/>
    </function-decl>
    <function-decl name='chaos_guest_has_network' mangled-name='chaos_guest_has_network' visibility='default' binding='global' elf-symbol-id='chaos_guest_has_network@@CHAOS_1' hash='388da3fa973fde78'>
      <parameter type-id='dda9a447'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <class-decl name='chaos_guest' is-struct='yes' visibility='default' is-declaration-only='yes' id='4d21c888'/>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/adopt.c' language='LANG_C11'>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52d8'/>
    <pointer-type-def type-id='139d52d8' size-in-bits='64' id='dda9a448'/>
    <function-decl name='chaos_guest_adopt' mangled-name='chaos_guest_adopt' visibility='default' binding='global' elf-symbol-id='chaos_guest_adopt@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='dda9a448'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/attach.c' language='LANG_C11'>
    <enum-decl name='chaos_device_type' size-in-bits='32' alignment-in-bits='32' hash='80170ebf709aeb75' id='d457071c'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='CHAOS_DEVICE_VIF' value='0'/>
      <enumerator name='CHAOS_DEVICE_DISK' value='1'/>
    </enum-decl>
    <qualified-type-def type-id='a84c031d' const='yes' hash='3e50fd33f9bb78d9' id='9b45d938'/>
    <pointer-type-def type-id='9b45d938' size-in-bits='64' hash='c44743f354f6a443' id='80f4b756'/>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52d9'/>
    <pointer-type-def type-id='139d52d9' size-in-bits='64' id='dda9a449'/>
    <function-decl name='chaos_device_attach' mangled-name='chaos_device_attach' visibility='default' binding='global' elf-symbol-id='chaos_device_attach@@CHAOS_1' hash='e6a872dd228422d3'>
      <parameter type-id='dda9a449'/>
      <parameter type-id='d457071c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/bake.c' language='LANG_C11'>
    <typedef-decl name='__uint64_t' type-id='f0981eeb' size-in-bits='64' hash='8fdc5eea2983a729' id='8910171f'/>
    <typedef-decl name='chaos_progress' type-id='3e8fd9d5' size-in-bits='64' id='9a4c04ea'/>
    <typedef-decl name='uint64_t' type-id='8910171f' size-in-bits='64' hash='8fdc5eea2983a729' id='9c313c2d'/>
    <pointer-type-def type-id='9a4c04ea' size-in-bits='64' hash='6997d085e2dd8245' id='4a78a76b'/>
    <pointer-type-def type-id='1a04758a' size-in-bits='64' id='1566f828'/>
    <qualified-type-def type-id='a2752796' const='yes' id='f5bae953'/>
    <pointer-type-def type-id='f5bae953' size-in-bits='64' id='4e3d897b'/>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52da'/>
    <pointer-type-def type-id='139d52da' size-in-bits='64' id='dda9a44a'/>
    <function-decl name='chaos_baked_create' mangled-name='chaos_baked_create' visibility='default' binding='global' elf-symbol-id='chaos_baked_create@@CHAOS_1' hash='f80282372b99c075'>
      <parameter type-id='1566f828'/>
      <parameter type-id='4e3d897b'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='4a78a76b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_baked_create_from' mangled-name='chaos_baked_create_from' visibility='default' binding='global' elf-symbol-id='chaos_baked_create_from@@CHAOS_1' hash='f80282372b99c075'>
      <parameter type-id='dda9a44a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='4a78a76b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <class-decl name='chaos_host' is-struct='yes' visibility='default' is-declaration-only='yes' id='1a04758a'/>
    <class-decl name='chaos_config' is-struct='yes' visibility='default' is-declaration-only='yes' id='a2752796'/>
    <type-decl name='void' id='48b5725f'/>
    <pointer-type-def type-id='48b5725f' id='eaa32e2f'/>
    <function-type size-in-bits='64' hash='ccc0e5595ea688d4' id='3e8fd9d5'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9c313c2d'/>
      <return type-id='95e97e5e'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/baked_export.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758a' size-in-bits='64' id='1566f829'/>
    <function-decl name='chaos_baked_export' mangled-name='chaos_baked_export' visibility='default' binding='global' elf-symbol-id='chaos_baked_export@@CHAOS_1' hash='551a3e9a6b3cdadd'>
      <parameter type-id='1566f829'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='4a78a76b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/baked_import.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758a' size-in-bits='64' id='1566f82a'/>
    <function-decl name='chaos_baked_import' mangled-name='chaos_baked_import' visibility='default' binding='global' elf-symbol-id='chaos_baked_import@@CHAOS_1' hash='551a3e9a6b3cdadd'>
      <parameter type-id='1566f829'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='4a78a76b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/baked_list.c' language='LANG_C11'>
    <pointer-type-def type-id='f1cbce33' size-in-bits='64' id='a3a4d043'/>
    <pointer-type-def type-id='a3a4d043' size-in-bits='64' id='0574154b'/>
    <pointer-type-def type-id='1a04758a' size-in-bits='64' id='1566f82b'/>
    <qualified-type-def type-id='f1cbce33' const='yes' id='32593480'/>
    <pointer-type-def type-id='32593480' size-in-bits='64' id='ec6de79e'/>
    <qualified-type-def type-id='a2752796' const='yes' id='f5bae954'/>
    <pointer-type-def type-id='f5bae954' size-in-bits='64' id='4e3d897c'/>
    <class-decl name='chaos_baked' is-struct='yes' visibility='default' is-declaration-only='yes' id='f1cbce33'/>
    <function-decl name='chaos_baked_list' mangled-name='chaos_baked_list' visibility='default' binding='global' elf-symbol-id='chaos_baked_list@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='1566f82b'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='0574154b'/>
    </function-decl>
    <function-decl name='chaos_baked_list_free' mangled-name='chaos_baked_list_free' visibility='default' binding='global' elf-symbol-id='chaos_baked_list_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='0574154b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_baked_name' mangled-name='chaos_baked_name' visibility='default' binding='global' elf-symbol-id='chaos_baked_name@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='ec6de79e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_baked_config' mangled-name='chaos_baked_config' visibility='default' binding='global' elf-symbol-id='chaos_baked_config@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='ec6de79e'/>
      <return type-id='4e3d897c'/>
    </function-decl>
    <function-decl name='chaos_baked_failure' mangled-name='chaos_baked_failure' visibility='default' binding='global' elf-symbol-id='chaos_baked_failure@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='ec6de79e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_baked_time_ns' mangled-name='chaos_baked_time_ns' visibility='default' binding='global' elf-symbol-id='chaos_baked_time_ns@@CHAOS_1' hash='e0055d99adb0e173'>
      <parameter type-id='ec6de79e'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='chaos_baked_bytes' mangled-name='chaos_baked_bytes' visibility='default' binding='global' elf-symbol-id='chaos_baked_bytes@@CHAOS_1' hash='e0055d99adb0e173'>
      <parameter type-id='ec6de79e'/>
      <return type-id='9c313c2d'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/baked_remove.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758a' size-in-bits='64' id='1566f82c'/>
    <function-decl name='chaos_baked_remove' mangled-name='chaos_baked_remove' visibility='default' binding='global' elf-symbol-id='chaos_baked_remove@@CHAOS_1' hash='14bcd55afde71c40'>
      <parameter type-id='1566f82c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/conduit.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758a' size-in-bits='64' id='1566f82d'/>
    <pointer-type-def type-id='25cd9747' size-in-bits='64' id='222551ff'/>
    <qualified-type-def type-id='25cd9747' const='yes' id='87f4c964'/>
    <pointer-type-def type-id='87f4c964' size-in-bits='64' id='5458e5ca'/>
    <class-decl name='chaos_standin' is-struct='yes' visibility='default' is-declaration-only='yes' id='25cd9747'/>
    <function-decl name='chaos_conduit_connect' mangled-name='chaos_conduit_connect' visibility='default' binding='global' elf-symbol-id='chaos_conduit_connect@@CHAOS_1' hash='9a339479f388a661'>
      <parameter type-id='1566f82d'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_standin_open' mangled-name='chaos_standin_open' visibility='default' binding='global' elf-symbol-id='chaos_standin_open@@CHAOS_1' hash='1e3d619f68e9a601'>
      <parameter type-id='1566f82d'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='222551ff'/>
    </function-decl>
    <function-decl name='chaos_standin_close' mangled-name='chaos_standin_close' visibility='default' binding='global' elf-symbol-id='chaos_standin_close@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='222551ff'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_standin_fd' mangled-name='chaos_standin_fd' visibility='default' binding='global' elf-symbol-id='chaos_standin_fd@@CHAOS_1' hash='388da3fa973fde78'>
      <parameter type-id='5458e5ca'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_standin_hold' mangled-name='chaos_standin_hold' visibility='default' binding='global' elf-symbol-id='chaos_standin_hold@@CHAOS_1' hash='388da3fa973fde78'>
      <parameter type-id='222551ff'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_standin_refuse' mangled-name='chaos_standin_refuse' visibility='default' binding='global' elf-symbol-id='chaos_standin_refuse@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='222551ff'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_standin_accept' mangled-name='chaos_standin_accept' visibility='default' binding='global' elf-symbol-id='chaos_standin_accept@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='222551ff'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_standin_idle_ms' mangled-name='chaos_standin_idle_ms' visibility='default' binding='global' elf-symbol-id='chaos_standin_idle_ms@@CHAOS_1' hash='388da3fa973fde78'>
      <parameter type-id='5458e5ca'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/config.c' language='LANG_C11'>
    <enum-decl name='chaos_config_field' size-in-bits='32' alignment-in-bits='32' hash='7ef83e2d40a5262d' id='bb9cd154'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='CHAOS_CONFIG_NAME' value='0'/>
      <enumerator name='CHAOS_CONFIG_UUID' value='1'/>
      <enumerator name='CHAOS_CONFIG_TYPE' value='2'/>
      <enumerator name='CHAOS_CONFIG_STORE' value='3'/>
      <enumerator name='CHAOS_CONFIG_KERNEL' value='4'/>
      <enumerator name='CHAOS_CONFIG_RAMDISK' value='5'/>
      <enumerator name='CHAOS_CONFIG_CMDLINE' value='6'/>
      <enumerator name='CHAOS_CONFIG_MEMORY_MIB' value='7'/>
      <enumerator name='CHAOS_CONFIG_MAXMEM_MIB' value='8'/>
      <enumerator name='CHAOS_CONFIG_VCPUS' value='9'/>
      <enumerator name='CHAOS_CONFIG_MAXVCPUS' value='10'/>
      <enumerator name='CHAOS_CONFIG_ON_POWEROFF' value='11'/>
      <enumerator name='CHAOS_CONFIG_ON_REBOOT' value='12'/>
      <enumerator name='CHAOS_CONFIG_ON_CRASH' value='13'/>
      <enumerator name='CHAOS_CONFIG_ON_WATCHDOG' value='14'/>
      <enumerator name='CHAOS_CONFIG_VIF_COUNT' value='15'/>
      <enumerator name='CHAOS_CONFIG_VIF_MAC' value='16'/>
      <enumerator name='CHAOS_CONFIG_VIF_BRIDGE' value='17'/>
      <enumerator name='CHAOS_CONFIG_VIF_IP' value='18'/>
      <enumerator name='CHAOS_CONFIG_VIF_VIFNAME' value='19'/>
      <enumerator name='CHAOS_CONFIG_VIF_SCRIPT' value='20'/>
      <enumerator name='CHAOS_CONFIG_VIF_RATE' value='21'/>
      <enumerator name='CHAOS_CONFIG_VIF_MTU' value='22'/>
      <enumerator name='CHAOS_CONFIG_DISK_COUNT' value='23'/>
      <enumerator name='CHAOS_CONFIG_DISK_TARGET' value='24'/>
      <enumerator name='CHAOS_CONFIG_DISK_VDEV' value='25'/>
      <enumerator name='CHAOS_CONFIG_DISK_ACCESS' value='26'/>
      <enumerator name='CHAOS_CONFIG_DISK_DEVTYPE' value='27'/>
      <enumerator name='CHAOS_CONFIG_VIF_DEVID' value='28'/>
      <enumerator name='CHAOS_CONFIG_VIF_GATEWAYDEV' value='29'/>
      <enumerator name='CHAOS_CONFIG_VIF_ISOLATED' value='30'/>
      <enumerator name='CHAOS_CONFIG_CONDUIT_LISTEN' value='31'/>
      <enumerator name='CHAOS_CONFIG_CONDUIT_CONNECT' value='32'/>
      <enumerator name='CHAOS_CONFIG_BAKED' value='33'/>
      <enumerator name='CHAOS_CONFIG_USERDATA' value='34'/>
    </enum-decl>
    <typedef-decl name='__uint32_t' type-id='f0981eec' size-in-bits='32' hash='e66b43f97c38e87a' id='62f1140c'/>
    <typedef-decl name='chaos_config_fault' type-id='44a2f0a0' size-in-bits='64' id='39a3eb10'/>
    <typedef-decl name='uint32_t' type-id='62f1140c' size-in-bits='32' hash='e66b43f97c38e87a' id='8f92235e'/>
    <type-decl name='unsigned int' size-in-bits='32' hash='e66b43f97c38e87a' id='f0981eec'/>
    <pointer-type-def type-id='39a3eb10' size-in-bits='64' hash='7397d00bc8d45e48' id='b084558d'/>
    <qualified-type-def type-id='56a6d21e' const='yes' hash='0e8b269051f7c2f9' id='10756a35'/>
    <pointer-type-def type-id='10756a35' size-in-bits='64' hash='c6b6c968d4e26621' id='07d60ecd'/>
    <qualified-type-def type-id='80f4b756' const='yes' hash='ec42cf78a9d93a8c' id='b99c00c9'/>
    <pointer-type-def type-id='b99c00c9' size-in-bits='64' hash='b529075cb120abc3' id='13956559'/>
    <pointer-type-def type-id='a2752796' size-in-bits='64' id='2769ec2c'/>
    <qualified-type-def type-id='a2752796' const='yes' id='f5bae955'/>
    <pointer-type-def type-id='f5bae955' size-in-bits='64' id='4e3d897d'/>
    <function-decl name='chaos_config_get_string' mangled-name='chaos_config_get_string' visibility='default' binding='global' elf-symbol-id='chaos_config_get_string@@CHAOS_1' hash='5f76cb73b1bda5ac'>
      <parameter type-id='4e3d897d'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8f92235e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_config_get_number' mangled-name='chaos_config_get_number' visibility='default' binding='global' elf-symbol-id='chaos_config_get_number@@CHAOS_1' hash='6986b5fbd262068f'>
      <parameter type-id='4e3d897d'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8f92235e'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='chaos_config_string' mangled-name='chaos_config_string' visibility='default' binding='global' elf-symbol-id='chaos_config_string@@CHAOS_1' hash='526f381852df9246'>
      <parameter type-id='4e3d897d'/>
      <parameter type-id='bb9cd154'/>
      <parameter type-id='8f92235e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_config_number' mangled-name='chaos_config_number' visibility='default' binding='global' elf-symbol-id='chaos_config_number@@CHAOS_1' hash='4ddc3fede9b937aa'>
      <parameter type-id='4e3d897d'/>
      <parameter type-id='bb9cd154'/>
      <parameter type-id='8f92235e'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='chaos_config_label' mangled-name='chaos_config_label' visibility='default' binding='global' elf-symbol-id='chaos_config_label@@CHAOS_1' hash='3d5693612af11c46'>
      <parameter type-id='4e3d897d'/>
      <parameter type-id='80f4b756'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_config_next_cpu' mangled-name='chaos_config_next_cpu' visibility='default' binding='global' elf-symbol-id='chaos_config_next_cpu@@CHAOS_1' hash='54152ac49ee16d47'>
      <parameter type-id='4e3d897d'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_config_load' mangled-name='chaos_config_load' visibility='default' binding='global' elf-symbol-id='chaos_config_load@@CHAOS_1' hash='859620d225c9692d'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='13956559'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='2769ec2c'/>
    </function-decl>
    <function-decl name='chaos_config_parse' mangled-name='chaos_config_parse' visibility='default' binding='global' elf-symbol-id='chaos_config_parse@@CHAOS_1' hash='58854ef696e8e9a6'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='13956559'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='2769ec2c'/>
    </function-decl>
    <function-decl name='chaos_config_read' mangled-name='chaos_config_read' visibility='default' binding='global' elf-symbol-id='chaos_config_read@@CHAOS_1' hash='d74d9017c0a9a75f'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='13956559'/>
      <parameter type-id='b084558d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='2769ec2c'/>
    </function-decl>
    <function-decl name='chaos_config_warning' mangled-name='chaos_config_warning' visibility='default' binding='global' elf-symbol-id='chaos_config_warning@@CHAOS_1' hash='cf5212e813271279'>
      <parameter type-id='4e3d897d'/>
      <parameter type-id='8f92235e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_config_copy' mangled-name='chaos_config_copy' visibility='default' binding='global' elf-symbol-id='chaos_config_copy@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='4e3d897d'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='2769ec2c'/>
    </function-decl>
    <function-decl name='chaos_config_format' mangled-name='chaos_config_format' visibility='default' binding='global' elf-symbol-id='chaos_config_format@@CHAOS_1' hash='f19d1e3e2f67323a'>
      <parameter type-id='4e3d897d'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='26a90f95'/>
    </function-decl>
    <function-decl name='chaos_config_json' mangled-name='chaos_config_json' visibility='default' binding='global' elf-symbol-id='chaos_config_json@@CHAOS_1' hash='f19d1e3e2f67323a'>
      <parameter type-id='4e3d897d'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='26a90f95'/>
    </function-decl>
    <function-decl name='chaos_config_free' mangled-name='chaos_config_free' visibility='default' binding='global' elf-symbol-id='chaos_config_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='2769ec2c'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-type size-in-bits='64' hash='1f4d09dba9b7267e' id='44a2f0a0'>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='07d60ecd'/>
      <return type-id='48b5725f'/>
    </function-type>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/config_settings.c' language='LANG_C11'>
    <pointer-type-def type-id='a2752796' size-in-bits='64' id='2769ec2d'/>
    <pointer-type-def type-id='534ae325' size-in-bits='64' id='386c9725'/>
    <qualified-type-def type-id='534ae325' const='yes' id='1d61b75c'/>
    <pointer-type-def type-id='1d61b75c' size-in-bits='64' id='b6d3cec2'/>
    <class-decl name='chaos_settings' is-struct='yes' visibility='default' is-declaration-only='yes' id='534ae325'/>
    <function-decl name='chaos_settings_new' mangled-name='chaos_settings_new' visibility='default' binding='global' elf-symbol-id='chaos_settings_new@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='9a2dd424'/>
      <return type-id='386c9725'/>
    </function-decl>
    <function-decl name='chaos_settings_load' mangled-name='chaos_settings_load' visibility='default' binding='global' elf-symbol-id='chaos_settings_load@@CHAOS_1' hash='1e3d619f68e9a601'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='386c9725'/>
    </function-decl>
    <function-decl name='chaos_settings_parse' mangled-name='chaos_settings_parse' visibility='default' binding='global' elf-symbol-id='chaos_settings_parse@@CHAOS_1' hash='0cbc09fe15bb245e'>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='386c9725'/>
    </function-decl>
    <function-decl name='chaos_settings_copy' mangled-name='chaos_settings_copy' visibility='default' binding='global' elf-symbol-id='chaos_settings_copy@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='b6d3cec2'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='386c9725'/>
    </function-decl>
    <function-decl name='chaos_settings_free' mangled-name='chaos_settings_free' visibility='default' binding='global' elf-symbol-id='chaos_settings_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='386c9725'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_settings_set' mangled-name='chaos_settings_set' visibility='default' binding='global' elf-symbol-id='chaos_settings_set@@CHAOS_1' hash='95f4087cfd0f1fa6'>
      <parameter type-id='386c9725'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_settings_add' mangled-name='chaos_settings_add' visibility='default' binding='global' elf-symbol-id='chaos_settings_add@@CHAOS_1' hash='95f4087cfd0f1fa6'>
      <parameter type-id='386c9725'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_settings_add_device' mangled-name='chaos_settings_add_device' visibility='default' binding='global' elf-symbol-id='chaos_settings_add_device@@CHAOS_1' hash='615edbfaaf2308b3'>
      <parameter type-id='386c9725'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='13956559'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_settings_set_option' mangled-name='chaos_settings_set_option' visibility='default' binding='global' elf-symbol-id='chaos_settings_set_option@@CHAOS_1' hash='60bae709b8279e50'>
      <parameter type-id='386c9725'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_settings_set_directory' mangled-name='chaos_settings_set_directory' visibility='default' binding='global' elf-symbol-id='chaos_settings_set_directory@@CHAOS_1' hash='14bcd55afde71c40'>
      <parameter type-id='386c9725'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_config_new' mangled-name='chaos_config_new' visibility='default' binding='global' elf-symbol-id='chaos_config_new@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='b6d3cec2'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='2769ec2d'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/console.c' language='LANG_C11'>
    <type-decl name='long int' size-in-bits='64' hash='b119fe0931d2ee10#2' id='95e97e5f'/>
    <typedef-decl name='__ssize_t' type-id='95e97e5f' size-in-bits='64' hash='b119fe0931d2ee10' id='41060289'/>
    <typedef-decl name='size_t' type-id='f0981eeb' size-in-bits='64' hash='8fdc5eea2983a729' id='b59d7dce'/>
    <typedef-decl name='ssize_t' type-id='41060289' size-in-bits='64' hash='b119fe0931d2ee10' id='79a0948f'/>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52db'/>
    <pointer-type-def type-id='139d52db' size-in-bits='64' id='dda9a44b'/>
    <function-decl name='chaos_guest_type' mangled-name='chaos_guest_type' visibility='default' binding='global' elf-symbol-id='chaos_guest_type@@CHAOS_1' hash='c67166d4b880643c'>
      <parameter type-id='dda9a44b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='79a0948f'/>
    </function-decl>
    <function-decl name='chaos_guest_sysrq' mangled-name='chaos_guest_sysrq' visibility='default' binding='global' elf-symbol-id='chaos_guest_sysrq@@CHAOS_1' hash='9a73c4e5c21797f3'>
      <parameter type-id='dda9a44b'/>
      <parameter type-id='a84c031d'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/copy_files.c' language='LANG_C11'>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52dc'/>
    <pointer-type-def type-id='139d52dc' size-in-bits='64' id='dda9a44c'/>
    <function-decl name='chaos_guest_copy_to' mangled-name='chaos_guest_copy_to' visibility='default' binding='global' elf-symbol-id='chaos_guest_copy_to@@CHAOS_1' hash='1d948fb64ad41681'>
      <parameter type-id='dda9a44c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4a78a76b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_copy_from' mangled-name='chaos_guest_copy_from' visibility='default' binding='global' elf-symbol-id='chaos_guest_copy_from@@CHAOS_1' hash='551a3e9a6b3cdadd'>
      <parameter type-id='dda9a44c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='4a78a76b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/cpupool.c' language='LANG_C11'>
    <enum-decl name='chaos_cpupool_parameter' size-in-bits='32' alignment-in-bits='32' hash='10b6d51ea92ed7cc' id='d230d61f'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='CHAOS_CPUPOOL_RATELIMIT_US' value='0'/>
      <enumerator name='CHAOS_CPUPOOL_TIMESLICE_MS' value='1'/>
      <enumerator name='CHAOS_CPUPOOL_MIGRATION_DELAY_US' value='2'/>
    </enum-decl>
    <typedef-decl name='__int64_t' type-id='95e97e5f' size-in-bits='64' hash='b119fe0931d2ee10' id='0c9942d2'/>
    <typedef-decl name='int64_t' type-id='0c9942d2' size-in-bits='64' hash='b119fe0931d2ee10' id='9da381c4'/>
    <pointer-type-def type-id='4067a2d0' size-in-bits='64' id='d1888ed6'/>
    <pointer-type-def type-id='d1888ed6' size-in-bits='64' id='d5f916b4'/>
    <pointer-type-def type-id='1a04758a' size-in-bits='64' id='1566f82e'/>
    <qualified-type-def type-id='4067a2d0' const='yes' id='4eeb4c03'/>
    <pointer-type-def type-id='4eeb4c03' size-in-bits='64' id='6568e48b'/>
    <class-decl name='chaos_cpupool' is-struct='yes' visibility='default' is-declaration-only='yes' id='4067a2d0'/>
    <function-decl name='chaos_cpupool_list' mangled-name='chaos_cpupool_list' visibility='default' binding='global' elf-symbol-id='chaos_cpupool_list@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='1566f82e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='d5f916b4'/>
    </function-decl>
    <function-decl name='chaos_cpupool_list_free' mangled-name='chaos_cpupool_list_free' visibility='default' binding='global' elf-symbol-id='chaos_cpupool_list_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='d5f916b4'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_cpupool_id' mangled-name='chaos_cpupool_id' visibility='default' binding='global' elf-symbol-id='chaos_cpupool_id@@CHAOS_1' hash='2bb88322482ae81c'>
      <parameter type-id='6568e48b'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='chaos_cpupool_name' mangled-name='chaos_cpupool_name' visibility='default' binding='global' elf-symbol-id='chaos_cpupool_name@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='6568e48b'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_cpupool_scheduler' mangled-name='chaos_cpupool_scheduler' visibility='default' binding='global' elf-symbol-id='chaos_cpupool_scheduler@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='6568e48b'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_cpupool_parameter' mangled-name='chaos_cpupool_parameter' visibility='default' binding='global' elf-symbol-id='chaos_cpupool_parameter@@CHAOS_1' hash='3c7d214299cf09fa'>
      <parameter type-id='6568e48b'/>
      <parameter type-id='d230d61f'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='chaos_cpupool_tune' mangled-name='chaos_cpupool_tune' visibility='default' binding='global' elf-symbol-id='chaos_cpupool_tune@@CHAOS_1' hash='24cf57caa6030784'>
      <parameter type-id='6568e48b'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/create.c' language='LANG_C11'>
    <pointer-type-def type-id='4d21c888' size-in-bits='64' id='680a7d7e'/>
    <pointer-type-def type-id='1a04758a' size-in-bits='64' id='1566f82f'/>
    <qualified-type-def type-id='a2752796' const='yes' id='f5bae956'/>
    <pointer-type-def type-id='f5bae956' size-in-bits='64' id='4e3d897e'/>
    <function-decl name='chaos_guest_create' mangled-name='chaos_guest_create' visibility='default' binding='global' elf-symbol-id='chaos_guest_create@@CHAOS_1' hash='70a6fec26b4c3658'>
      <parameter type-id='1566f82f'/>
      <parameter type-id='4e3d897e'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='680a7d7e'/>
    </function-decl>
    <function-decl name='chaos_guest_restore' mangled-name='chaos_guest_restore' visibility='default' binding='global' elf-symbol-id='chaos_guest_restore@@CHAOS_1' hash='db56fae09e612aa2'>
      <parameter type-id='1566f82f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='13956559'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='680a7d7e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/detach.c' language='LANG_C11'>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52dd'/>
    <pointer-type-def type-id='139d52dd' size-in-bits='64' id='dda9a44d'/>
    <function-decl name='chaos_device_detach' mangled-name='chaos_device_detach' visibility='default' binding='global' elf-symbol-id='chaos_device_detach@@CHAOS_1' hash='edeb5bce2da93bcb'>
      <parameter type-id='dda9a44d'/>
      <parameter type-id='d457071c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/device_list.c' language='LANG_C11'>
    <pointer-type-def type-id='4199af92' size-in-bits='64' id='64c94160'/>
    <pointer-type-def type-id='64c94160' size-in-bits='64' id='f2d1c77e'/>
    <qualified-type-def type-id='4199af92' const='yes' id='0ac3343f'/>
    <pointer-type-def type-id='0ac3343f' size-in-bits='64' id='064afd0f'/>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52de'/>
    <pointer-type-def type-id='139d52de' size-in-bits='64' id='dda9a44e'/>
    <class-decl name='chaos_device' is-struct='yes' visibility='default' is-declaration-only='yes' id='4199af92'/>
    <function-decl name='chaos_device_list' mangled-name='chaos_device_list' visibility='default' binding='global' elf-symbol-id='chaos_device_list@@CHAOS_1' hash='5e1f4296aab53399'>
      <parameter type-id='dda9a44e'/>
      <parameter type-id='d457071c'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='f2d1c77e'/>
    </function-decl>
    <function-decl name='chaos_device_list_free' mangled-name='chaos_device_list_free' visibility='default' binding='global' elf-symbol-id='chaos_device_list_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='f2d1c77e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_device_id' mangled-name='chaos_device_id' visibility='default' binding='global' elf-symbol-id='chaos_device_id@@CHAOS_1' hash='2bb88322482ae81c'>
      <parameter type-id='064afd0f'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='chaos_device_path' mangled-name='chaos_device_path' visibility='default' binding='global' elf-symbol-id='chaos_device_path@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='064afd0f'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_device_back_key' mangled-name='chaos_device_back_key' visibility='default' binding='global' elf-symbol-id='chaos_device_back_key@@CHAOS_1' hash='3d5693612af11c46'>
      <parameter type-id='064afd0f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_device_front_key' mangled-name='chaos_device_front_key' visibility='default' binding='global' elf-symbol-id='chaos_device_front_key@@CHAOS_1' hash='3d5693612af11c46'>
      <parameter type-id='064afd0f'/>
      <parameter type-id='80f4b756'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/directory.c' language='LANG_C11'>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52df'/>
    <pointer-type-def type-id='139d52df' size-in-bits='64' id='dda9a44f'/>
    <function-decl name='chaos_guest_add_directory' mangled-name='chaos_guest_add_directory' visibility='default' binding='global' elf-symbol-id='chaos_guest_add_directory@@CHAOS_1' hash='6d24952f748dcf04'>
      <parameter type-id='dda9a44f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/doctor/doctor.c' language='LANG_C11'>
    <pointer-type-def type-id='2c84fe45' size-in-bits='64' id='b309b2b5'/>
    <pointer-type-def type-id='b309b2b5' size-in-bits='64' id='7744304d'/>
    <class-decl name='chaos_finding' is-struct='yes' visibility='default' is-declaration-only='yes' id='2c84fe45'/>
    <function-decl name='chaos_finding_list' mangled-name='chaos_finding_list' visibility='default' binding='global' elf-symbol-id='chaos_finding_list@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='9a2dd424'/>
      <return type-id='7744304d'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/doctor/findings.c' language='LANG_C11'>
    <enum-decl name='chaos_verdict' size-in-bits='32' alignment-in-bits='32' hash='babf7b29ee324ae6' id='94568ca6'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='CHAOS_VERDICT_OK' value='0'/>
      <enumerator name='CHAOS_VERDICT_NOTE' value='1'/>
      <enumerator name='CHAOS_VERDICT_FAULT' value='2'/>
    </enum-decl>
    <pointer-type-def type-id='2c84fe45' size-in-bits='64' id='b309b2b6'/>
    <pointer-type-def type-id='b309b2b6' size-in-bits='64' id='7744304e'/>
    <qualified-type-def type-id='2c84fe45' const='yes' id='800465d2'/>
    <pointer-type-def type-id='800465d2' size-in-bits='64' id='7eec8568'/>
    <function-decl name='chaos_finding_list_free' mangled-name='chaos_finding_list_free' visibility='default' binding='global' elf-symbol-id='chaos_finding_list_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='7744304e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_finding_verdict' mangled-name='chaos_finding_verdict' visibility='default' binding='global' elf-symbol-id='chaos_finding_verdict@@CHAOS_1' hash='0818cbbb06de4543'>
      <parameter type-id='7eec8568'/>
      <return type-id='94568ca6'/>
    </function-decl>
    <function-decl name='chaos_finding_subject' mangled-name='chaos_finding_subject' visibility='default' binding='global' elf-symbol-id='chaos_finding_subject@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='7eec8568'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_finding_text' mangled-name='chaos_finding_text' visibility='default' binding='global' elf-symbol-id='chaos_finding_text@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='7eec8568'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_finding_remedy' mangled-name='chaos_finding_remedy' visibility='default' binding='global' elf-symbol-id='chaos_finding_remedy@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='7eec8568'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/dry_run.c' language='LANG_C11'>
    <pointer-type-def type-id='190c40ab' size-in-bits='64' id='47d5ed3b'/>
    <pointer-type-def type-id='1a04758a' size-in-bits='64' id='1566f830'/>
    <qualified-type-def type-id='a2752796' const='yes' id='f5bae957'/>
    <pointer-type-def type-id='f5bae957' size-in-bits='64' id='4e3d897f'/>
    <class-decl name='chaos_dry_run' is-struct='yes' visibility='default' is-declaration-only='yes' id='190c40ab'/>
    <function-decl name='chaos_dry_run_open' mangled-name='chaos_dry_run_open' visibility='default' binding='global' elf-symbol-id='chaos_dry_run_open@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='1566f830'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='47d5ed3b'/>
    </function-decl>
    <function-decl name='chaos_dry_run_close' mangled-name='chaos_dry_run_close' visibility='default' binding='global' elf-symbol-id='chaos_dry_run_close@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='47d5ed3b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_dry_run_create' mangled-name='chaos_dry_run_create' visibility='default' binding='global' elf-symbol-id='chaos_dry_run_create@@CHAOS_1' hash='14bcd55afde71c40'>
      <parameter type-id='47d5ed3b'/>
      <parameter type-id='4e3d897f'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_dry_run_restore' mangled-name='chaos_dry_run_restore' visibility='default' binding='global' elf-symbol-id='chaos_dry_run_restore@@CHAOS_1' hash='14bcd55afde71c40'>
      <parameter type-id='47d5ed3b'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_dry_run_reserve' mangled-name='chaos_dry_run_reserve' visibility='default' binding='global' elf-symbol-id='chaos_dry_run_reserve@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='47d5ed3b'/>
      <parameter type-id='80f4b756'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/dump.c' language='LANG_C11'>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52e0'/>
    <pointer-type-def type-id='139d52e0' size-in-bits='64' id='dda9a450'/>
    <function-decl name='chaos_guest_dump_core' mangled-name='chaos_guest_dump_core' visibility='default' binding='global' elf-symbol-id='chaos_guest_dump_core@@CHAOS_1' hash='6e5240a7a67d1d42'>
      <parameter type-id='dda9a450'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4a78a76b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/events.c' language='LANG_C11'>
    <enum-decl name='chaos_event_kind' size-in-bits='32' alignment-in-bits='32' hash='4930138c16d2adba' id='357248b2'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='CHAOS_EVENT_LOST' value='0'/>
      <enumerator name='CHAOS_EVENT_CREATED' value='1'/>
      <enumerator name='CHAOS_EVENT_READY' value='2'/>
      <enumerator name='CHAOS_EVENT_PAUSED' value='3'/>
      <enumerator name='CHAOS_EVENT_UNPAUSED' value='4'/>
      <enumerator name='CHAOS_EVENT_RENAMED' value='5'/>
      <enumerator name='CHAOS_EVENT_POWERED_OFF' value='6'/>
      <enumerator name='CHAOS_EVENT_REBOOTED' value='7'/>
      <enumerator name='CHAOS_EVENT_CRASHED' value='8'/>
      <enumerator name='CHAOS_EVENT_WATCHDOG' value='9'/>
      <enumerator name='CHAOS_EVENT_RESTARTED' value='10'/>
      <enumerator name='CHAOS_EVENT_DESTROYED' value='11'/>
      <enumerator name='CHAOS_EVENT_SAVED' value='12'/>
      <enumerator name='CHAOS_EVENT_RESTORED' value='13'/>
      <enumerator name='CHAOS_EVENT_MIGRATED' value='14'/>
      <enumerator name='CHAOS_EVENT_OUT_OF_MEMORY' value='15'/>
    </enum-decl>
    <enum-decl name='chaos_exit_cause' size-in-bits='32' alignment-in-bits='32' hash='db436038009d108f' id='2a65ee25'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='CHAOS_EXIT_NONE' value='0'/>
      <enumerator name='CHAOS_EXIT_ITSELF' value='1'/>
      <enumerator name='CHAOS_EXIT_OUT_OF_MEMORY' value='2'/>
      <enumerator name='CHAOS_EXIT_TIMED_OUT' value='3'/>
      <enumerator name='CHAOS_EXIT_KILLED' value='4'/>
    </enum-decl>
    <class-decl name='chaos_exit' is-struct='yes' visibility='default' size-in-bits='64' hash='e2d8bb5c7d3c0d03' id='5e20dc68'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='cause' type-id='2a65ee25' visibility='default'/>
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='status' type-id='95e97e5e' visibility='default'/>
      </data-member>
    </class-decl>
    <pointer-type-def type-id='15456ee9' size-in-bits='64' id='74f0c471'/>
    <pointer-type-def type-id='1a04758a' size-in-bits='64' id='1566f831'/>
    <qualified-type-def type-id='257c0b60' const='yes' id='a43ced8b'/>
    <pointer-type-def type-id='a43ced8b' size-in-bits='64' id='2cea1473'/>
    <pointer-type-def type-id='2cea1473' size-in-bits='64' id='0d7e081b'/>
    <qualified-type-def type-id='15456ee9' const='yes' id='83ea9d68'/>
    <pointer-type-def type-id='83ea9d68' size-in-bits='64' id='ec558ee6'/>
    <class-decl name='chaos_events' is-struct='yes' visibility='default' is-declaration-only='yes' id='15456ee9'/>
    <function-decl name='chaos_events_open' mangled-name='chaos_events_open' visibility='default' binding='global' elf-symbol-id='chaos_events_open@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='1566f831'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='74f0c471'/>
    </function-decl>
    <function-decl name='chaos_events_resume' mangled-name='chaos_events_resume' visibility='default' binding='global' elf-symbol-id='chaos_events_resume@@CHAOS_1' hash='1e3d619f68e9a601'>
      <parameter type-id='1566f831'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='74f0c471'/>
    </function-decl>
    <function-decl name='chaos_events_cursor' mangled-name='chaos_events_cursor' visibility='default' binding='global' elf-symbol-id='chaos_events_cursor@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='ec558ee6'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_events_close' mangled-name='chaos_events_close' visibility='default' binding='global' elf-symbol-id='chaos_events_close@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='74f0c471'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_events_fd' mangled-name='chaos_events_fd' visibility='default' binding='global' elf-symbol-id='chaos_events_fd@@CHAOS_1' hash='388da3fa973fde78'>
      <parameter type-id='ec558ee6'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_events_next' mangled-name='chaos_events_next' visibility='default' binding='global' elf-symbol-id='chaos_events_next@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='74f0c471'/>
      <parameter type-id='0d7e081b'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_event_kind' mangled-name='chaos_event_kind' visibility='default' binding='global' elf-symbol-id='chaos_event_kind@@CHAOS_1' hash='838ebe09be1869a4'>
      <parameter type-id='2cea1473'/>
      <return type-id='357248b2'/>
    </function-decl>
    <function-decl name='chaos_event_word' mangled-name='chaos_event_word' visibility='default' binding='global' elf-symbol-id='chaos_event_word@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='2cea1473'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_event_time_ns' mangled-name='chaos_event_time_ns' visibility='default' binding='global' elf-symbol-id='chaos_event_time_ns@@CHAOS_1' hash='e0055d99adb0e173'>
      <parameter type-id='2cea1473'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='chaos_event_guest_name' mangled-name='chaos_event_guest_name' visibility='default' binding='global' elf-symbol-id='chaos_event_guest_name@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='2cea1473'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_event_guest_uuid' mangled-name='chaos_event_guest_uuid' visibility='default' binding='global' elf-symbol-id='chaos_event_guest_uuid@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='2cea1473'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_event_guest_id' mangled-name='chaos_event_guest_id' visibility='default' binding='global' elf-symbol-id='chaos_event_guest_id@@CHAOS_1' hash='2bb88322482ae81c'>
      <parameter type-id='2cea1473'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='chaos_event_exit' mangled-name='chaos_event_exit' visibility='default' binding='global' elf-symbol-id='chaos_event_exit@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='2cea1473'/>
      <return type-id='5e20dc68'/>
    </function-decl>
    <class-decl name='chaos_event' is-struct='yes' visibility='default' is-declaration-only='yes' id='257c0b60'/>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/exec.c' language='LANG_C11'>
    <qualified-type-def type-id='95e97e5e' const='yes' hash='8cef8df4b6728924' id='2448a865'/>
    <pointer-type-def type-id='2448a865' size-in-bits='64' hash='15e84cc8db4ed19c' id='6d60f45d'/>
    <pointer-type-def type-id='e66f6b15' size-in-bits='64' id='784a4875'/>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52e1'/>
    <pointer-type-def type-id='139d52e1' size-in-bits='64' id='dda9a451'/>
    <function-decl name='chaos_guest_exec' mangled-name='chaos_guest_exec' visibility='default' binding='global' elf-symbol-id='chaos_guest_exec@@CHAOS_1' hash='9acafda245954e75'>
      <parameter type-id='dda9a451'/>
      <parameter type-id='13956559'/>
      <parameter type-id='13956559'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='6d60f45d'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='784a4875'/>
    </function-decl>
    <class-decl name='chaos_process' is-struct='yes' visibility='default' is-declaration-only='yes' id='e66f6b15'/>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/fork.c' language='LANG_C11'>
    <pointer-type-def type-id='4d21c888' size-in-bits='64' id='680a7d7f'/>
    <pointer-type-def type-id='680a7d7f' size-in-bits='64' id='1c834b3c'/>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52e2'/>
    <pointer-type-def type-id='139d52e2' size-in-bits='64' id='dda9a452'/>
    <function-decl name='chaos_guest_fork' mangled-name='chaos_guest_fork' visibility='default' binding='global' elf-symbol-id='chaos_guest_fork@@CHAOS_1' hash='4224e032c0be63af'>
      <parameter type-id='dda9a452'/>
      <parameter type-id='13956559'/>
      <parameter type-id='13956559'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='1c834b3c'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/guest.c' language='LANG_C11'>
    <enum-decl name='chaos_phase' size-in-bits='32' alignment-in-bits='32' hash='932d62fe19bdbc31' id='12151b28'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='CHAOS_PHASE_STARTING' value='0'/>
      <enumerator name='CHAOS_PHASE_RUNNING' value='1'/>
      <enumerator name='CHAOS_PHASE_PAUSED' value='2'/>
      <enumerator name='CHAOS_PHASE_SAVING' value='3'/>
      <enumerator name='CHAOS_PHASE_MIGRATING' value='4'/>
      <enumerator name='CHAOS_PHASE_IN_DOUBT' value='5'/>
      <enumerator name='CHAOS_PHASE_RESTARTING' value='6'/>
      <enumerator name='CHAOS_PHASE_ENDED' value='7'/>
      <enumerator name='CHAOS_PHASE_FORKING' value='8'/>
    </enum-decl>
    <enum-decl name='chaos_shell' size-in-bits='32' alignment-in-bits='32' hash='52e8c1fb70793056' id='b6903f91'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='CHAOS_SHELL_NONE' value='0'/>
      <enumerator name='CHAOS_SHELL_FLAVOUR' value='1'/>
      <enumerator name='CHAOS_SHELL_IMAGE' value='2'/>
    </enum-decl>
    <enum-decl name='chaos_state' size-in-bits='32' alignment-in-bits='32' hash='de51ea672b774de1' id='d7a54e86'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='CHAOS_STATE_RUNNING' value='0'/>
      <enumerator name='CHAOS_STATE_BLOCKED' value='1'/>
      <enumerator name='CHAOS_STATE_PAUSED' value='2'/>
      <enumerator name='CHAOS_STATE_SHUTDOWN' value='3'/>
      <enumerator name='CHAOS_STATE_CRASHED' value='4'/>
    </enum-decl>
    <enum-decl name='chaos_store' size-in-bits='32' alignment-in-bits='32' hash='4b079529a7a7525e' id='275bd7be'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='CHAOS_STORE_FOREIGN' value='0'/>
      <enumerator name='CHAOS_STORE_NOXS' value='1'/>
      <enumerator name='CHAOS_STORE_XENSTORE' value='2'/>
    </enum-decl>
    <pointer-type-def type-id='9c313c2d' size-in-bits='64' hash='a7b536d51360d693' id='5d6479ae'/>
    <pointer-type-def type-id='a2752796' size-in-bits='64' id='2769ec2e'/>
    <pointer-type-def type-id='4d21c888' size-in-bits='64' id='680a7d80'/>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52e3'/>
    <pointer-type-def type-id='139d52e3' size-in-bits='64' id='dda9a453'/>
    <function-decl name='chaos_guest_free' mangled-name='chaos_guest_free' visibility='default' binding='global' elf-symbol-id='chaos_guest_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='680a7d80'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_phase_word' mangled-name='chaos_phase_word' visibility='default' binding='global' elf-symbol-id='chaos_phase_word@@CHAOS_1' hash='005f33775dbf0527'>
      <parameter type-id='12151b28'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_guest_name' mangled-name='chaos_guest_name' visibility='default' binding='global' elf-symbol-id='chaos_guest_name@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='dda9a453'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_guest_uuid' mangled-name='chaos_guest_uuid' visibility='default' binding='global' elf-symbol-id='chaos_guest_uuid@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='dda9a453'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_guest_id' mangled-name='chaos_guest_id' visibility='default' binding='global' elf-symbol-id='chaos_guest_id@@CHAOS_1' hash='2bb88322482ae81c'>
      <parameter type-id='dda9a453'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='chaos_guest_state' mangled-name='chaos_guest_state' visibility='default' binding='global' elf-symbol-id='chaos_guest_state@@CHAOS_1' hash='1b9bb6eb6a8f880a'>
      <parameter type-id='dda9a453'/>
      <return type-id='d7a54e86'/>
    </function-decl>
    <function-decl name='chaos_guest_phase' mangled-name='chaos_guest_phase' visibility='default' binding='global' elf-symbol-id='chaos_guest_phase@@CHAOS_1' hash='ce83a95d47cd3813'>
      <parameter type-id='dda9a453'/>
      <return type-id='12151b28'/>
    </function-decl>
    <function-decl name='chaos_guest_shell' mangled-name='chaos_guest_shell' visibility='default' binding='global' elf-symbol-id='chaos_guest_shell@@CHAOS_1' hash='3ee0f02a913487b5'>
      <parameter type-id='dda9a453'/>
      <return type-id='b6903f91'/>
    </function-decl>
    <function-decl name='chaos_guest_store' mangled-name='chaos_guest_store' visibility='default' binding='global' elf-symbol-id='chaos_guest_store@@CHAOS_1' hash='fd3742c7ece09eba'>
      <parameter type-id='dda9a453'/>
      <return type-id='275bd7be'/>
    </function-decl>
    <function-decl name='chaos_guest_memory_kib' mangled-name='chaos_guest_memory_kib' visibility='default' binding='global' elf-symbol-id='chaos_guest_memory_kib@@CHAOS_1' hash='e0055d99adb0e173'>
      <parameter type-id='dda9a453'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='chaos_guest_shared_kib' mangled-name='chaos_guest_shared_kib' visibility='default' binding='global' elf-symbol-id='chaos_guest_shared_kib@@CHAOS_1' hash='e0055d99adb0e173'>
      <parameter type-id='dda9a453'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='chaos_guest_vcpus' mangled-name='chaos_guest_vcpus' visibility='default' binding='global' elf-symbol-id='chaos_guest_vcpus@@CHAOS_1' hash='2bb88322482ae81c'>
      <parameter type-id='dda9a453'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='chaos_guest_cpu_ns' mangled-name='chaos_guest_cpu_ns' visibility='default' binding='global' elf-symbol-id='chaos_guest_cpu_ns@@CHAOS_1' hash='e0055d99adb0e173'>
      <parameter type-id='dda9a453'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='chaos_guest_step' mangled-name='chaos_guest_step' visibility='default' binding='global' elf-symbol-id='chaos_guest_step@@CHAOS_1' hash='e4a626d5312cc20c'>
      <parameter type-id='dda9a453'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_guest_config' mangled-name='chaos_guest_config' visibility='default' binding='global' elf-symbol-id='chaos_guest_config@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='dda9a453'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='2769ec2e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/host.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758a' size-in-bits='64' id='1566f832'/>
    <qualified-type-def type-id='1a04758a' const='yes' id='c76c850b'/>
    <pointer-type-def type-id='c76c850b' size-in-bits='64' id='10d592f3'/>
    <function-decl name='chaos_host_open' mangled-name='chaos_host_open' visibility='default' binding='global' elf-symbol-id='chaos_host_open@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='9a2dd424'/>
      <return type-id='1566f832'/>
    </function-decl>
    <function-decl name='chaos_host_close' mangled-name='chaos_host_close' visibility='default' binding='global' elf-symbol-id='chaos_host_close@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='1566f832'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_host_has_daemon' mangled-name='chaos_host_has_daemon' visibility='default' binding='global' elf-symbol-id='chaos_host_has_daemon@@CHAOS_1' hash='388da3fa973fde78'>
      <parameter type-id='10d592f3'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_host_drains_consoles' mangled-name='chaos_host_drains_consoles' visibility='default' binding='global' elf-symbol-id='chaos_host_drains_consoles@@CHAOS_1' hash='388da3fa973fde78'>
      <parameter type-id='10d592f3'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/image_import.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758b' size-in-bits='64' id='1566f833'/>
    <class-decl name='chaos_host' is-struct='yes' visibility='default' is-declaration-only='yes' id='1a04758b'/>
    <function-decl name='chaos_image_import' mangled-name='chaos_image_import' visibility='default' binding='global' elf-symbol-id='chaos_image_import@@CHAOS_1' hash='551a3e9a6b3cdadd'>
      <parameter type-id='1566f829'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='4a78a76b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_image_import_files' mangled-name='chaos_image_import_files' visibility='default' binding='global' elf-symbol-id='chaos_image_import_files@@CHAOS_1' hash='551a3e9a6b3cdadd'>
      <parameter type-id='1566f829'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='4a78a76b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_image_pull' mangled-name='chaos_image_pull' visibility='default' binding='global' elf-symbol-id='chaos_image_pull@@CHAOS_1' hash='b513151f0af351ca'>
      <parameter type-id='1566f833'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='4a78a76b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/image_list.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758c' size-in-bits='64' id='1566f834'/>
    <pointer-type-def type-id='f05788c5' size-in-bits='64' id='277b8735'/>
    <pointer-type-def type-id='277b8735' size-in-bits='64' id='4675b5cd'/>
    <qualified-type-def type-id='f05788c5' const='yes' id='6695edc6'/>
    <pointer-type-def type-id='6695edc6' size-in-bits='64' id='6a058a84'/>
    <class-decl name='chaos_host' is-struct='yes' visibility='default' is-declaration-only='yes' id='1a04758c'/>
    <class-decl name='chaos_image' is-struct='yes' visibility='default' is-declaration-only='yes' id='f05788c5'/>
    <function-decl name='chaos_image_find' mangled-name='chaos_image_find' visibility='default' binding='global' elf-symbol-id='chaos_image_find@@CHAOS_1' hash='1e3d619f68e9a601'>
      <parameter type-id='1566f834'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='277b8735'/>
    </function-decl>
    <function-decl name='chaos_image_list' mangled-name='chaos_image_list' visibility='default' binding='global' elf-symbol-id='chaos_image_list@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='1566f834'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='4675b5cd'/>
    </function-decl>
    <function-decl name='chaos_image_free' mangled-name='chaos_image_free' visibility='default' binding='global' elf-symbol-id='chaos_image_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='277b8735'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_image_list_free' mangled-name='chaos_image_list_free' visibility='default' binding='global' elf-symbol-id='chaos_image_list_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='4675b5cd'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_image_id' mangled-name='chaos_image_id' visibility='default' binding='global' elf-symbol-id='chaos_image_id@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='6a058a84'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_image_name' mangled-name='chaos_image_name' visibility='default' binding='global' elf-symbol-id='chaos_image_name@@CHAOS_1' hash='cf5212e813271279'>
      <parameter type-id='6a058a84'/>
      <parameter type-id='8f92235e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_image_volume' mangled-name='chaos_image_volume' visibility='default' binding='global' elf-symbol-id='chaos_image_volume@@CHAOS_1' hash='cf5212e813271279'>
      <parameter type-id='6a058a84'/>
      <parameter type-id='8f92235e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_image_file' mangled-name='chaos_image_file' visibility='default' binding='global' elf-symbol-id='chaos_image_file@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='6a058a84'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_image_bytes' mangled-name='chaos_image_bytes' visibility='default' binding='global' elf-symbol-id='chaos_image_bytes@@CHAOS_1' hash='e0055d99adb0e173'>
      <parameter type-id='6a058a84'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='chaos_image_time_ns' mangled-name='chaos_image_time_ns' visibility='default' binding='global' elf-symbol-id='chaos_image_time_ns@@CHAOS_1' hash='e0055d99adb0e173'>
      <parameter type-id='6a058a84'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='chaos_image_failure' mangled-name='chaos_image_failure' visibility='default' binding='global' elf-symbol-id='chaos_image_failure@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='6a058a84'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/image_remove.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758d' size-in-bits='64' id='1566f835'/>
    <class-decl name='chaos_host' is-struct='yes' visibility='default' is-declaration-only='yes' id='1a04758d'/>
    <function-decl name='chaos_image_remove' mangled-name='chaos_image_remove' visibility='default' binding='global' elf-symbol-id='chaos_image_remove@@CHAOS_1' hash='14bcd55afde71c40'>
      <parameter type-id='1566f82c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/info.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758d' size-in-bits='64' id='1566f836'/>
    <pointer-type-def type-id='5f8cb344' size-in-bits='64' id='74513aa2'/>
    <qualified-type-def type-id='5f8cb344' const='yes' id='36e768a9'/>
    <pointer-type-def type-id='36e768a9' size-in-bits='64' id='f1498639'/>
    <function-decl name='chaos_info_read' mangled-name='chaos_info_read' visibility='default' binding='global' elf-symbol-id='chaos_info_read@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='1566f836'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='74513aa2'/>
    </function-decl>
    <function-decl name='chaos_info_free' mangled-name='chaos_info_free' visibility='default' binding='global' elf-symbol-id='chaos_info_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='74513aa2'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_info_name' mangled-name='chaos_info_name' visibility='default' binding='global' elf-symbol-id='chaos_info_name@@CHAOS_1' hash='cf5212e813271279'>
      <parameter type-id='f1498639'/>
      <parameter type-id='8f92235e'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_info_text' mangled-name='chaos_info_text' visibility='default' binding='global' elf-symbol-id='chaos_info_text@@CHAOS_1' hash='3d5693612af11c46'>
      <parameter type-id='f1498639'/>
      <parameter type-id='80f4b756'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_info_number' mangled-name='chaos_info_number' visibility='default' binding='global' elf-symbol-id='chaos_info_number@@CHAOS_1' hash='37acfa132d6f01f2'>
      <parameter type-id='f1498639'/>
      <parameter type-id='80f4b756'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <class-decl name='chaos_info' is-struct='yes' visibility='default' is-declaration-only='yes' id='5f8cb344'/>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/job.c' language='LANG_C11'>
    <pointer-type-def type-id='4d21c888' size-in-bits='64' id='680a7d81'/>
    <pointer-type-def type-id='680a7d81' size-in-bits='64' id='1c834b3d'/>
    <pointer-type-def type-id='1a04758d' size-in-bits='64' id='1566f837'/>
    <pointer-type-def type-id='04145fbb' size-in-bits='64' id='4260799b'/>
    <qualified-type-def type-id='a2752796' const='yes' id='f5bae958'/>
    <pointer-type-def type-id='f5bae958' size-in-bits='64' id='4e3d8980'/>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52e4'/>
    <pointer-type-def type-id='139d52e4' size-in-bits='64' id='dda9a454'/>
    <qualified-type-def type-id='04145fbb' const='yes' id='ab81b238'/>
    <pointer-type-def type-id='ab81b238' size-in-bits='64' id='0f2b5256'/>
    <class-decl name='chaos_job' is-struct='yes' visibility='default' is-declaration-only='yes' id='04145fbb'/>
    <function-decl name='chaos_job_create' mangled-name='chaos_job_create' visibility='default' binding='global' elf-symbol-id='chaos_job_create@@CHAOS_1' hash='70a6fec26b4c3658'>
      <parameter type-id='1566f837'/>
      <parameter type-id='4e3d8980'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='4260799b'/>
    </function-decl>
    <function-decl name='chaos_job_restore' mangled-name='chaos_job_restore' visibility='default' binding='global' elf-symbol-id='chaos_job_restore@@CHAOS_1' hash='db56fae09e612aa2'>
      <parameter type-id='1566f837'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='13956559'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='4260799b'/>
    </function-decl>
    <function-decl name='chaos_job_save' mangled-name='chaos_job_save' visibility='default' binding='global' elf-symbol-id='chaos_job_save@@CHAOS_1' hash='0d336cefbb3bb4b2'>
      <parameter type-id='dda9a454'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='4260799b'/>
    </function-decl>
    <function-decl name='chaos_job_migrate' mangled-name='chaos_job_migrate' visibility='default' binding='global' elf-symbol-id='chaos_job_migrate@@CHAOS_1' hash='c8d08448399e900c'>
      <parameter type-id='dda9a454'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='4260799b'/>
    </function-decl>
    <function-decl name='chaos_job_wait_ready' mangled-name='chaos_job_wait_ready' visibility='default' binding='global' elf-symbol-id='chaos_job_wait_ready@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='dda9a454'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='4260799b'/>
    </function-decl>
    <function-decl name='chaos_job_wait_ended' mangled-name='chaos_job_wait_ended' visibility='default' binding='global' elf-symbol-id='chaos_job_wait_ended@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='dda9a454'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='4260799b'/>
    </function-decl>
    <function-decl name='chaos_job_bake' mangled-name='chaos_job_bake' visibility='default' binding='global' elf-symbol-id='chaos_job_bake@@CHAOS_1' hash='c49b65e716bdd1ed'>
      <parameter type-id='1566f837'/>
      <parameter type-id='4e3d8980'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='4260799b'/>
    </function-decl>
    <function-decl name='chaos_job_export' mangled-name='chaos_job_export' visibility='default' binding='global' elf-symbol-id='chaos_job_export@@CHAOS_1' hash='d72e6bbbda3f7952'>
      <parameter type-id='1566f837'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='4260799b'/>
    </function-decl>
    <function-decl name='chaos_job_import' mangled-name='chaos_job_import' visibility='default' binding='global' elf-symbol-id='chaos_job_import@@CHAOS_1' hash='d72e6bbbda3f7952'>
      <parameter type-id='1566f837'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='4260799b'/>
    </function-decl>
    <function-decl name='chaos_job_pool_add' mangled-name='chaos_job_pool_add' visibility='default' binding='global' elf-symbol-id='chaos_job_pool_add@@CHAOS_1' hash='70a6fec26b4c3658'>
      <parameter type-id='1566f837'/>
      <parameter type-id='4e3d8980'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='4260799b'/>
    </function-decl>
    <function-decl name='chaos_job_fd' mangled-name='chaos_job_fd' visibility='default' binding='global' elf-symbol-id='chaos_job_fd@@CHAOS_1' hash='388da3fa973fde78'>
      <parameter type-id='0f2b5256'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_job_progress' mangled-name='chaos_job_progress' visibility='default' binding='global' elf-symbol-id='chaos_job_progress@@CHAOS_1' hash='06e9b8e3ea42e730'>
      <parameter type-id='0f2b5256'/>
      <parameter type-id='5d6479ae'/>
      <parameter type-id='5d6479ae'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_job_cancel' mangled-name='chaos_job_cancel' visibility='default' binding='global' elf-symbol-id='chaos_job_cancel@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='4260799b'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_job_finish' mangled-name='chaos_job_finish' visibility='default' binding='global' elf-symbol-id='chaos_job_finish@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='4260799b'/>
      <parameter type-id='1c834b3d'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_job_free' mangled-name='chaos_job_free' visibility='default' binding='global' elf-symbol-id='chaos_job_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='4260799b'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/library.c' language='LANG_C11'>
    <function-decl name='chaos_version' mangled-name='chaos_version' visibility='default' binding='global' elf-symbol-id='chaos_version@@CHAOS_1' hash='53885bde0aa65efe'>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_error_word' mangled-name='chaos_error_word' visibility='default' binding='global' elf-symbol-id='chaos_error_word@@CHAOS_1' hash='1cda6be246b3a205'>
      <parameter type-id='35517597'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_exit_word' mangled-name='chaos_exit_word' visibility='default' binding='global' elf-symbol-id='chaos_exit_word@@CHAOS_1' hash='ee4c6b2a6de423fd'>
      <parameter type-id='2a65ee25'/>
      <return type-id='80f4b756'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/lifecycle.c' language='LANG_C11'>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52e5'/>
    <pointer-type-def type-id='139d52e5' size-in-bits='64' id='dda9a455'/>
    <function-decl name='chaos_guest_pause' mangled-name='chaos_guest_pause' visibility='default' binding='global' elf-symbol-id='chaos_guest_pause@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='dda9a448'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_unpause' mangled-name='chaos_guest_unpause' visibility='default' binding='global' elf-symbol-id='chaos_guest_unpause@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='dda9a448'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_shutdown' mangled-name='chaos_guest_shutdown' visibility='default' binding='global' elf-symbol-id='chaos_guest_shutdown@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='dda9a448'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_reboot' mangled-name='chaos_guest_reboot' visibility='default' binding='global' elf-symbol-id='chaos_guest_reboot@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='dda9a448'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_destroy' mangled-name='chaos_guest_destroy' visibility='default' binding='global' elf-symbol-id='chaos_guest_destroy@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='dda9a448'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_cancel' mangled-name='chaos_guest_cancel' visibility='default' binding='global' elf-symbol-id='chaos_guest_cancel@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='dda9a448'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_waive_ready' mangled-name='chaos_guest_waive_ready' visibility='default' binding='global' elf-symbol-id='chaos_guest_waive_ready@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='dda9a448'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/log.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758d' size-in-bits='64' id='1566f838'/>
    <pointer-type-def type-id='c2a0acaa' size-in-bits='64' id='8b679138'/>
    <qualified-type-def type-id='c2a0acaa' const='yes' id='ac0cd40d'/>
    <pointer-type-def type-id='ac0cd40d' size-in-bits='64' id='ff31f965'/>
    <class-decl name='chaos_log' is-struct='yes' visibility='default' is-declaration-only='yes' id='c2a0acaa'/>
    <function-decl name='chaos_log_open' mangled-name='chaos_log_open' visibility='default' binding='global' elf-symbol-id='chaos_log_open@@CHAOS_1' hash='96abd06e70e673f7'>
      <parameter type-id='1566f838'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='8b679138'/>
    </function-decl>
    <function-decl name='chaos_log_fd' mangled-name='chaos_log_fd' visibility='default' binding='global' elf-symbol-id='chaos_log_fd@@CHAOS_1' hash='388da3fa973fde78'>
      <parameter type-id='ff31f965'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_log_read' mangled-name='chaos_log_read' visibility='default' binding='global' elf-symbol-id='chaos_log_read@@CHAOS_1' hash='c67166d4b880643c'>
      <parameter type-id='8b679138'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='79a0948f'/>
    </function-decl>
    <function-decl name='chaos_log_close' mangled-name='chaos_log_close' visibility='default' binding='global' elf-symbol-id='chaos_log_close@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='8b679138'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/lookup.c' language='LANG_C11'>
    <pointer-type-def type-id='4d21c888' size-in-bits='64' id='680a7d82'/>
    <pointer-type-def type-id='680a7d82' size-in-bits='64' id='1c834b3e'/>
    <pointer-type-def type-id='1a04758d' size-in-bits='64' id='1566f839'/>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52e6'/>
    <pointer-type-def type-id='139d52e6' size-in-bits='64' id='dda9a456'/>
    <function-decl name='chaos_guest_find' mangled-name='chaos_guest_find' visibility='default' binding='global' elf-symbol-id='chaos_guest_find@@CHAOS_1' hash='1e3d619f68e9a601'>
      <parameter type-id='1566f839'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='680a7d82'/>
    </function-decl>
    <function-decl name='chaos_guest_find_uuid' mangled-name='chaos_guest_find_uuid' visibility='default' binding='global' elf-symbol-id='chaos_guest_find_uuid@@CHAOS_1' hash='1e3d619f68e9a601'>
      <parameter type-id='1566f839'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='680a7d82'/>
    </function-decl>
    <function-decl name='chaos_guest_refresh' mangled-name='chaos_guest_refresh' visibility='default' binding='global' elf-symbol-id='chaos_guest_refresh@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='dda9a456'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='680a7d82'/>
    </function-decl>
    <function-decl name='chaos_guest_list' mangled-name='chaos_guest_list' visibility='default' binding='global' elf-symbol-id='chaos_guest_list@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='1566f839'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='1c834b3e'/>
    </function-decl>
    <function-decl name='chaos_guest_list_free' mangled-name='chaos_guest_list_free' visibility='default' binding='global' elf-symbol-id='chaos_guest_list_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='1c834b3e'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/memory.c' language='LANG_C11'>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52e7'/>
    <pointer-type-def type-id='139d52e7' size-in-bits='64' id='dda9a457'/>
    <function-decl name='chaos_guest_read_memory' mangled-name='chaos_guest_read_memory' visibility='default' binding='global' elf-symbol-id='chaos_guest_read_memory@@CHAOS_1' hash='bbaa8d8698411fc8'>
      <parameter type-id='dda9a457'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_write_memory' mangled-name='chaos_guest_write_memory' visibility='default' binding='global' elf-symbol-id='chaos_guest_write_memory@@CHAOS_1' hash='bbaa8d8698411fc8'>
      <parameter type-id='dda9a457'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='b59d7dce'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/migrate.c' language='LANG_C11'>
    <qualified-type-def type-id='a2752796' const='yes' id='f5bae959'/>
    <pointer-type-def type-id='f5bae959' size-in-bits='64' id='4e3d8981'/>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52e8'/>
    <pointer-type-def type-id='139d52e8' size-in-bits='64' id='dda9a458'/>
    <function-decl name='chaos_guest_migrate_with' mangled-name='chaos_guest_migrate_with' visibility='default' binding='global' elf-symbol-id='chaos_guest_migrate_with@@CHAOS_1' hash='2049b5fdb416d47b'>
      <parameter type-id='dda9a458'/>
      <parameter type-id='4e3d8981'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='4a78a76b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_migrate' mangled-name='chaos_guest_migrate' visibility='default' binding='global' elf-symbol-id='chaos_guest_migrate@@CHAOS_1' hash='2049b5fdb416d47b'>
      <parameter type-id='dda9a458'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='4a78a76b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_migration_receive' mangled-name='chaos_migration_receive' visibility='default' binding='global' elf-symbol-id='chaos_migration_receive@@CHAOS_1' hash='2b7d9d2f2ddd7f24'>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/network.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758d' size-in-bits='64' id='1566f83a'/>
    <pointer-type-def type-id='0f331abe' size-in-bits='64' id='31b2e2e4'/>
    <pointer-type-def type-id='31b2e2e4' size-in-bits='64' id='0a9b0a4a'/>
    <qualified-type-def type-id='0f331abe' const='yes' id='ea3acdd1'/>
    <pointer-type-def type-id='ea3acdd1' size-in-bits='64' id='b5924221'/>
    <class-decl name='chaos_network' is-struct='yes' visibility='default' is-declaration-only='yes' id='0f331abe'/>
    <function-decl name='chaos_network_add' mangled-name='chaos_network_add' visibility='default' binding='global' elf-symbol-id='chaos_network_add@@CHAOS_1' hash='bb733aa3f8a5cb35'>
      <parameter type-id='1566f83a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='13956559'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_network_remove' mangled-name='chaos_network_remove' visibility='default' binding='global' elf-symbol-id='chaos_network_remove@@CHAOS_1' hash='14bcd55afde71c40'>
      <parameter type-id='1566f82c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_network_list' mangled-name='chaos_network_list' visibility='default' binding='global' elf-symbol-id='chaos_network_list@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='1566f83a'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='0a9b0a4a'/>
    </function-decl>
    <function-decl name='chaos_network_list_free' mangled-name='chaos_network_list_free' visibility='default' binding='global' elf-symbol-id='chaos_network_list_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='0a9b0a4a'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_network_name' mangled-name='chaos_network_name' visibility='default' binding='global' elf-symbol-id='chaos_network_name@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='b5924221'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_network_subnet' mangled-name='chaos_network_subnet' visibility='default' binding='global' elf-symbol-id='chaos_network_subnet@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='b5924221'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_network_subnet6' mangled-name='chaos_network_subnet6' visibility='default' binding='global' elf-symbol-id='chaos_network_subnet6@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='b5924221'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_network_gateway' mangled-name='chaos_network_gateway' visibility='default' binding='global' elf-symbol-id='chaos_network_gateway@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='b5924221'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_network_flags' mangled-name='chaos_network_flags' visibility='default' binding='global' elf-symbol-id='chaos_network_flags@@CHAOS_1' hash='2bb88322482ae81c'>
      <parameter type-id='b5924221'/>
      <return type-id='f0981eec'/>
    </function-decl>
    <function-decl name='chaos_network_guests' mangled-name='chaos_network_guests' visibility='default' binding='global' elf-symbol-id='chaos_network_guests@@CHAOS_1' hash='2bb88322482ae81c'>
      <parameter type-id='b5924221'/>
      <return type-id='8f92235e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/pool.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758d' size-in-bits='64' id='1566f83b'/>
    <pointer-type-def type-id='9a8929a6' size-in-bits='64' id='1abe181c'/>
    <pointer-type-def type-id='1abe181c' size-in-bits='64' id='4f401d02'/>
    <qualified-type-def type-id='a2752796' const='yes' id='f5bae95a'/>
    <pointer-type-def type-id='f5bae95a' size-in-bits='64' id='4e3d8982'/>
    <qualified-type-def type-id='9a8929a6' const='yes' id='9728ec37'/>
    <pointer-type-def type-id='9728ec37' size-in-bits='64' id='126bb1a7'/>
    <class-decl name='chaos_pool' is-struct='yes' visibility='default' is-declaration-only='yes' id='9a8929a6'/>
    <function-decl name='chaos_pool_add' mangled-name='chaos_pool_add' visibility='default' binding='global' elf-symbol-id='chaos_pool_add@@CHAOS_1' hash='8f473ac553b0a255'>
      <parameter type-id='1566f83b'/>
      <parameter type-id='4e3d8982'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_pool_remove' mangled-name='chaos_pool_remove' visibility='default' binding='global' elf-symbol-id='chaos_pool_remove@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='1566f83b'/>
      <parameter type-id='4e3d8982'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_pool_list' mangled-name='chaos_pool_list' visibility='default' binding='global' elf-symbol-id='chaos_pool_list@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='1566f83b'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='4f401d02'/>
    </function-decl>
    <function-decl name='chaos_pool_list_free' mangled-name='chaos_pool_list_free' visibility='default' binding='global' elf-symbol-id='chaos_pool_list_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='4f401d02'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_pool_config' mangled-name='chaos_pool_config' visibility='default' binding='global' elf-symbol-id='chaos_pool_config@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='126bb1a7'/>
      <return type-id='4e3d8982'/>
    </function-decl>
    <function-decl name='chaos_pool_failure' mangled-name='chaos_pool_failure' visibility='default' binding='global' elf-symbol-id='chaos_pool_failure@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='126bb1a7'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_pool_target' mangled-name='chaos_pool_target' visibility='default' binding='global' elf-symbol-id='chaos_pool_target@@CHAOS_1' hash='2bb88322482ae81c'>
      <parameter type-id='126bb1a7'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='chaos_pool_ready' mangled-name='chaos_pool_ready' visibility='default' binding='global' elf-symbol-id='chaos_pool_ready@@CHAOS_1' hash='2bb88322482ae81c'>
      <parameter type-id='126bb1a7'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='chaos_pool_hits' mangled-name='chaos_pool_hits' visibility='default' binding='global' elf-symbol-id='chaos_pool_hits@@CHAOS_1' hash='e0055d99adb0e173'>
      <parameter type-id='126bb1a7'/>
      <return type-id='9c313c2d'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/process.c' language='LANG_C11'>
    <typedef-decl name='__uint16_t' type-id='f0981eed' size-in-bits='16' hash='d7723bb93a30b11d' id='253c2d2a'/>
    <typedef-decl name='uint16_t' type-id='253c2d2a' size-in-bits='16' hash='d7723bb93a30b11d' id='149c6638'/>
    <type-decl name='unsigned short int' size-in-bits='16' hash='d7723bb93a30b11d#3' id='f0981eed'/>
    <pointer-type-def type-id='5e20dc68' size-in-bits='64' hash='61198a125688e04a' id='a55a15ae'/>
    <pointer-type-def type-id='e66f6b15' size-in-bits='64' id='784a4876'/>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52e9'/>
    <pointer-type-def type-id='139d52e9' size-in-bits='64' id='dda9a459'/>
    <qualified-type-def type-id='e66f6b15' const='yes' id='226a843e'/>
    <pointer-type-def type-id='226a843e' size-in-bits='64' id='41adeb7c'/>
    <function-decl name='chaos_process_free' mangled-name='chaos_process_free' visibility='default' binding='global' elf-symbol-id='chaos_process_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='784a4876'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_process_wait' mangled-name='chaos_process_wait' visibility='default' binding='global' elf-symbol-id='chaos_process_wait@@CHAOS_1' hash='4df471244e65ce0a'>
      <parameter type-id='784a4876'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='a55a15ae'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_process_signal' mangled-name='chaos_process_signal' visibility='default' binding='global' elf-symbol-id='chaos_process_signal@@CHAOS_1' hash='388da3fa973fde78'>
      <parameter type-id='784a4876'/>
      <parameter type-id='95e97e5e'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_process_resize' mangled-name='chaos_process_resize' visibility='default' binding='global' elf-symbol-id='chaos_process_resize@@CHAOS_1' hash='9ea67f88b8c03e07'>
      <parameter type-id='784a4876'/>
      <parameter type-id='149c6638'/>
      <parameter type-id='149c6638'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_process_guest' mangled-name='chaos_process_guest' visibility='default' binding='global' elf-symbol-id='chaos_process_guest@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='41adeb7c'/>
      <return type-id='dda9a459'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/rename.c' language='LANG_C11'>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52ea'/>
    <pointer-type-def type-id='139d52ea' size-in-bits='64' id='dda9a45a'/>
    <function-decl name='chaos_guest_rename' mangled-name='chaos_guest_rename' visibility='default' binding='global' elf-symbol-id='chaos_guest_rename@@CHAOS_1' hash='14bcd55afde71c40'>
      <parameter type-id='dda9a45a'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/reservation.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758d' size-in-bits='64' id='1566f83c'/>
    <pointer-type-def type-id='b031d57e' size-in-bits='64' id='fce609a4'/>
    <qualified-type-def type-id='a2752796' const='yes' id='f5bae95b'/>
    <pointer-type-def type-id='f5bae95b' size-in-bits='64' id='4e3d8983'/>
    <qualified-type-def type-id='b031d57e' const='yes' id='e46d586d'/>
    <pointer-type-def type-id='e46d586d' size-in-bits='64' id='df21f7c5'/>
    <class-decl name='chaos_reservation' is-struct='yes' visibility='default' is-declaration-only='yes' id='b031d57e'/>
    <function-decl name='chaos_reservation_open' mangled-name='chaos_reservation_open' visibility='default' binding='global' elf-symbol-id='chaos_reservation_open@@CHAOS_1' hash='70a6fec26b4c3658'>
      <parameter type-id='1566f83c'/>
      <parameter type-id='4e3d8983'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='fce609a4'/>
    </function-decl>
    <function-decl name='chaos_reservation_address' mangled-name='chaos_reservation_address' visibility='default' binding='global' elf-symbol-id='chaos_reservation_address@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='df21f7c5'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_reservation_wait' mangled-name='chaos_reservation_wait' visibility='default' binding='global' elf-symbol-id='chaos_reservation_wait@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='1566f83c'/>
      <parameter type-id='df21f7c5'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_reservation_close' mangled-name='chaos_reservation_close' visibility='default' binding='global' elf-symbol-id='chaos_reservation_close@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='fce609a4'/>
      <return type-id='48b5725f'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/resize.c' language='LANG_C11'>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52eb'/>
    <pointer-type-def type-id='139d52eb' size-in-bits='64' id='dda9a45b'/>
    <function-decl name='chaos_guest_set_memory' mangled-name='chaos_guest_set_memory' visibility='default' binding='global' elf-symbol-id='chaos_guest_set_memory@@CHAOS_1' hash='d657b2313c77027e'>
      <parameter type-id='dda9a45b'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_set_vcpus' mangled-name='chaos_guest_set_vcpus' visibility='default' binding='global' elf-symbol-id='chaos_guest_set_vcpus@@CHAOS_1' hash='8f473ac553b0a255'>
      <parameter type-id='dda9a45b'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_set_maxmem' mangled-name='chaos_guest_set_maxmem' visibility='default' binding='global' elf-symbol-id='chaos_guest_set_maxmem@@CHAOS_1' hash='d657b2313c77027e'>
      <parameter type-id='dda9a45b'/>
      <parameter type-id='9c313c2d'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/run.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758d' size-in-bits='64' id='1566f83d'/>
    <pointer-type-def type-id='e66f6b15' size-in-bits='64' id='784a4877'/>
    <qualified-type-def type-id='a2752796' const='yes' id='f5bae95c'/>
    <pointer-type-def type-id='f5bae95c' size-in-bits='64' id='4e3d8984'/>
    <function-decl name='chaos_run' mangled-name='chaos_run' visibility='default' binding='global' elf-symbol-id='chaos_run@@CHAOS_1' hash='fcd5d05f4abdf8f8'>
      <parameter type-id='1566f83d'/>
      <parameter type-id='4e3d8984'/>
      <parameter type-id='6d60f45d'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='784a4877'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/save.c' language='LANG_C11'>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52ec'/>
    <pointer-type-def type-id='139d52ec' size-in-bits='64' id='dda9a45c'/>
    <function-decl name='chaos_guest_save' mangled-name='chaos_guest_save' visibility='default' binding='global' elf-symbol-id='chaos_guest_save@@CHAOS_1' hash='10eaf4e7b56e24ec'>
      <parameter type-id='dda9a45c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='f0981eec'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='4a78a76b'/>
      <parameter type-id='eaa32e2f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/times.c' language='LANG_C11'>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52ed'/>
    <pointer-type-def type-id='139d52ed' size-in-bits='64' id='dda9a45d'/>
    <function-decl name='chaos_guest_uptime_ms' mangled-name='chaos_guest_uptime_ms' visibility='default' binding='global' elf-symbol-id='chaos_guest_uptime_ms@@CHAOS_1' hash='be6cb64c148cce4c'>
      <parameter type-id='dda9a45d'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='9da381c4'/>
    </function-decl>
    <function-decl name='chaos_guest_shutdown_code' mangled-name='chaos_guest_shutdown_code' visibility='default' binding='global' elf-symbol-id='chaos_guest_shutdown_code@@CHAOS_1' hash='388da3fa973fde78'>
      <parameter type-id='dda9a447'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/update.c' language='LANG_C11'>
    <qualified-type-def type-id='a2752796' const='yes' id='f5bae95d'/>
    <pointer-type-def type-id='f5bae95d' size-in-bits='64' id='4e3d8985'/>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52ee'/>
    <pointer-type-def type-id='139d52ee' size-in-bits='64' id='dda9a45e'/>
    <function-decl name='chaos_guest_update_config' mangled-name='chaos_guest_update_config' visibility='default' binding='global' elf-symbol-id='chaos_guest_update_config@@CHAOS_1' hash='22904626b5062b3d'>
      <parameter type-id='dda9a45e'/>
      <parameter type-id='4e3d8985'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/usage.c' language='LANG_C11'>
    <enum-decl name='chaos_counter' size-in-bits='32' alignment-in-bits='32' hash='562c45091ae0d9d7' id='95dd2af3'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='CHAOS_COUNTER_MAXMEM_KIB' value='0'/>
      <enumerator name='CHAOS_COUNTER_VIFS' value='1'/>
      <enumerator name='CHAOS_COUNTER_BYTES_TO_GUEST' value='2'/>
      <enumerator name='CHAOS_COUNTER_BYTES_FROM_GUEST' value='3'/>
      <enumerator name='CHAOS_COUNTER_DISKS' value='4'/>
      <enumerator name='CHAOS_COUNTER_DISK_STALLS' value='5'/>
      <enumerator name='CHAOS_COUNTER_DISK_READS' value='6'/>
      <enumerator name='CHAOS_COUNTER_DISK_WRITES' value='7'/>
      <enumerator name='CHAOS_COUNTER_SECTORS_READ' value='8'/>
      <enumerator name='CHAOS_COUNTER_SECTORS_WRITTEN' value='9'/>
    </enum-decl>
    <pointer-type-def type-id='1a04758d' size-in-bits='64' id='1566f83e'/>
    <pointer-type-def type-id='9c961d4f' size-in-bits='64' id='62afacb7'/>
    <qualified-type-def type-id='9c961d4f' const='yes' id='b6844bf4'/>
    <pointer-type-def type-id='b6844bf4' size-in-bits='64' id='30436e7a'/>
    <class-decl name='chaos_usage' is-struct='yes' visibility='default' is-declaration-only='yes' id='9c961d4f'/>
    <function-decl name='chaos_usage_read' mangled-name='chaos_usage_read' visibility='default' binding='global' elf-symbol-id='chaos_usage_read@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='1566f83e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='62afacb7'/>
    </function-decl>
    <function-decl name='chaos_usage_free' mangled-name='chaos_usage_free' visibility='default' binding='global' elf-symbol-id='chaos_usage_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='62afacb7'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_usage_get' mangled-name='chaos_usage_get' visibility='default' binding='global' elf-symbol-id='chaos_usage_get@@CHAOS_1' hash='424fe816e45c5cc6'>
      <parameter type-id='30436e7a'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='95dd2af3'/>
      <return type-id='9c313c2d'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/vcpus.c' language='LANG_C11'>
    <enum-decl name='chaos_vcpu_state' size-in-bits='32' alignment-in-bits='32' hash='7f30274e205ad39e' id='8bdb9d9b'>
      <underlying-type type-id='9cac1fee'/>
      <enumerator name='CHAOS_VCPU_OFFLINE' value='0'/>
      <enumerator name='CHAOS_VCPU_RUNNING' value='1'/>
      <enumerator name='CHAOS_VCPU_RUNNABLE' value='2'/>
      <enumerator name='CHAOS_VCPU_BLOCKED' value='3'/>
    </enum-decl>
    <pointer-type-def type-id='8f92235e' size-in-bits='64' hash='a285db8f38e4ea02' id='90421557'/>
    <pointer-type-def type-id='fcaf459c' size-in-bits='64' id='8556c4aa'/>
    <pointer-type-def type-id='8556c4aa' size-in-bits='64' id='67975580'/>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52ef'/>
    <pointer-type-def type-id='139d52ef' size-in-bits='64' id='dda9a45f'/>
    <qualified-type-def type-id='fcaf459c' const='yes' id='95e7ffa9'/>
    <pointer-type-def type-id='95e7ffa9' size-in-bits='64' id='7f373b39'/>
    <function-decl name='chaos_vcpu_list' mangled-name='chaos_vcpu_list' visibility='default' binding='global' elf-symbol-id='chaos_vcpu_list@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='dda9a45f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='67975580'/>
    </function-decl>
    <function-decl name='chaos_vcpu_pin' mangled-name='chaos_vcpu_pin' visibility='default' binding='global' elf-symbol-id='chaos_vcpu_pin@@CHAOS_1' hash='b8da37016d7b21c3'>
      <parameter type-id='dda9a45f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_share' mangled-name='chaos_guest_share' visibility='default' binding='global' elf-symbol-id='chaos_guest_share@@CHAOS_1' hash='0baba2f0613675ed'>
      <parameter type-id='dda9a45f'/>
      <parameter type-id='90421557'/>
      <parameter type-id='90421557'/>
      <parameter type-id='90421557'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_set_share' mangled-name='chaos_guest_set_share' visibility='default' binding='global' elf-symbol-id='chaos_guest_set_share@@CHAOS_1' hash='fdd396400a631bb8'>
      <parameter type-id='dda9a45f'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='8f92235e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_vcpu_list_free' mangled-name='chaos_vcpu_list_free' visibility='default' binding='global' elf-symbol-id='chaos_vcpu_list_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='67975580'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_vcpu_state' mangled-name='chaos_vcpu_state' visibility='default' binding='global' elf-symbol-id='chaos_vcpu_state@@CHAOS_1' hash='6973f1916522b8a4'>
      <parameter type-id='7f373b39'/>
      <return type-id='8bdb9d9b'/>
    </function-decl>
    <function-decl name='chaos_vcpu_cpu' mangled-name='chaos_vcpu_cpu' visibility='default' binding='global' elf-symbol-id='chaos_vcpu_cpu@@CHAOS_1' hash='2bb88322482ae81c'>
      <parameter type-id='7f373b39'/>
      <return type-id='8f92235e'/>
    </function-decl>
    <function-decl name='chaos_vcpu_cpu_ns' mangled-name='chaos_vcpu_cpu_ns' visibility='default' binding='global' elf-symbol-id='chaos_vcpu_cpu_ns@@CHAOS_1' hash='e0055d99adb0e173'>
      <parameter type-id='7f373b39'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='chaos_vcpu_hard_affinity' mangled-name='chaos_vcpu_hard_affinity' visibility='default' binding='global' elf-symbol-id='chaos_vcpu_hard_affinity@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='7f373b39'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_vcpu_soft_affinity' mangled-name='chaos_vcpu_soft_affinity' visibility='default' binding='global' elf-symbol-id='chaos_vcpu_soft_affinity@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='7f373b39'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <class-decl name='chaos_vcpu' is-struct='yes' visibility='default' is-declaration-only='yes' id='fcaf459c'/>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/volume.c' language='LANG_C11'>
    <pointer-type-def type-id='1a04758e' size-in-bits='64' id='1566f83f'/>
    <pointer-type-def type-id='015f79da' size-in-bits='64' id='eec7fd88'/>
    <pointer-type-def type-id='eec7fd88' size-in-bits='64' id='86d44606'/>
    <qualified-type-def type-id='015f79da' const='yes' id='ce388b3b'/>
    <pointer-type-def type-id='ce388b3b' size-in-bits='64' id='b402ebc3'/>
    <class-decl name='chaos_host' is-struct='yes' visibility='default' is-declaration-only='yes' id='1a04758e'/>
    <class-decl name='chaos_volume' is-struct='yes' visibility='default' is-declaration-only='yes' id='015f79da'/>
    <function-decl name='chaos_volume_list' mangled-name='chaos_volume_list' visibility='default' binding='global' elf-symbol-id='chaos_volume_list@@CHAOS_1' hash='3676930b5b37590a'>
      <parameter type-id='1566f83f'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='86d44606'/>
    </function-decl>
    <function-decl name='chaos_volume_list_free' mangled-name='chaos_volume_list_free' visibility='default' binding='global' elf-symbol-id='chaos_volume_list_free@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='86d44606'/>
      <return type-id='48b5725f'/>
    </function-decl>
    <function-decl name='chaos_volume_name' mangled-name='chaos_volume_name' visibility='default' binding='global' elf-symbol-id='chaos_volume_name@@CHAOS_1' hash='53885bde0aa65efe'>
      <parameter type-id='b402ebc3'/>
      <return type-id='80f4b756'/>
    </function-decl>
    <function-decl name='chaos_volume_bytes' mangled-name='chaos_volume_bytes' visibility='default' binding='global' elf-symbol-id='chaos_volume_bytes@@CHAOS_1' hash='e0055d99adb0e173'>
      <parameter type-id='b402ebc3'/>
      <return type-id='9c313c2d'/>
    </function-decl>
    <function-decl name='chaos_volume_remove' mangled-name='chaos_volume_remove' visibility='default' binding='global' elf-symbol-id='chaos_volume_remove@@CHAOS_1' hash='14bcd55afde71c40'>
      <parameter type-id='1566f82c'/>
      <parameter type-id='80f4b756'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
  <abi-instr address-size='64' path='libchaos/api/wait.c' language='LANG_C11'>
    <qualified-type-def type-id='4d21c888' const='yes' id='139d52f0'/>
    <pointer-type-def type-id='139d52f0' size-in-bits='64' id='dda9a460'/>
    <function-decl name='chaos_guest_wait_ready' mangled-name='chaos_guest_wait_ready' visibility='default' binding='global' elf-symbol-id='chaos_guest_wait_ready@@CHAOS_1' hash='0548412b0bdc15fc'>
      <parameter type-id='dda9a460'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_wait_ended' mangled-name='chaos_guest_wait_ended' visibility='default' binding='global' elf-symbol-id='chaos_guest_wait_ended@@CHAOS_1' hash='0548412b0bdc15fc'>
      <parameter type-id='dda9a460'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_reports_ready' mangled-name='chaos_guest_reports_ready' visibility='default' binding='global' elf-symbol-id='chaos_guest_reports_ready@@CHAOS_1' hash='388da3fa973fde78'>
      <parameter type-id='dda9a447'/>
      <return type-id='95e97e5e'/>
    </function-decl>
    <function-decl name='chaos_guest_exit' mangled-name='chaos_guest_exit' visibility='default' binding='global' elf-symbol-id='chaos_guest_exit@@CHAOS_1' hash='7f32ffea222edbe7'>
      <parameter type-id='dda9a460'/>
      <return type-id='5e20dc68'/>
    </function-decl>
    <function-decl name='chaos_guest_wait_exit' mangled-name='chaos_guest_wait_exit' visibility='default' binding='global' elf-symbol-id='chaos_guest_wait_exit@@CHAOS_1' hash='4df471244e65ce0a'>
      <parameter type-id='dda9a460'/>
      <parameter type-id='95e97e5e'/>
      <parameter type-id='a55a15ae'/>
      <parameter type-id='9a2dd424'/>
      <return type-id='95e97e5e'/>
    </function-decl>
  </abi-instr>
</abi-corpus>
