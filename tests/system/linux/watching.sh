# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if a Linux shell could not be used on the console, or top missed its disk's work.

test_top_counts_the_io_that_is_typed_on_the_console() {
	truncate -s 4M disk
	chaos create -c /usr/share/chaos/examples/tinyx-noop.cfg name=g memory=64 \
		disk=disk,raw,xvda,rw 'extra+=tinyx.run="sh </dev/hvc0"' >screen <<-'END' &
			dd if=/dev/zero of=/dev/xvda bs=4096 count=100 conv=fsync; echo wrote $((6 * 7))
		END
	eventually grep -q "wrote 42" screen
	same "$(chaos top --json -i 1 | jq -c '.[1] | [.disk_count, .sectors_written, .disk_writes > 0]')" \
		"[1,800,true]"
	chaos destroy g
	wait $!
}
