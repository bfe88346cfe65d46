#!/bin/bash
# SPDX-License-Identifier: BSD-2-Clause
# Runs in Dom0. Leaves five guests in /share, as baked.tar and as saved.tar.
set -euo pipefail

readonly EXAMPLES=/usr/share/chaos/examples SHELF=/var/lib/chaos/baked

# bake_and_save NAME CONFIG
bake_and_save() {
	cd "${2%/*}"
	chaos bake "$2" "$1" type=pvh
	chaos create --wait "$2" name=g type=pvh
	chaos save g "/root/saves/$1"
	cd /
}

store_five() {
	local name

	mkdir /root/saves
	for name in tinyx-noop tinyx-nginx; do
		bake_and_save $name $EXAMPLES/$name.cfg
	done
	for name in dnsmasq oci redis; do
		bake_and_save $name /share/$name/vm.cfg
	done
	tar -cSf /share/baked.tar -C $SHELF .
	tar -cf /share/saved.tar -C /root/saves .
}

store_five
