# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# It would be wrong if the installed completion did not know the guests, or ran one's name.

# completes LINE REPLY...
completes() {
	local COMP_LINE="chaos $1" COMP_POINT COMPREPLY

	COMP_POINT=${#COMP_LINE}
	_chaos chaos "${1##* }" || return
	same "${COMPREPLY[*]}" "${*:2}"
}

# shellcheck disable=SC2016 # The name must not expand.
test_completion_knows_guests_logs_and_images() {
	# shellcheck source=/dev/null
	. /usr/share/bash-completion/completions/chaos
	probe 'tab \"$(>owned)' ready --wait
	completes "destroy " Domain-0 'tab\ \\\"\$\(\>owned\)'
	chaos destroy 'tab \"$(>owned)'
	completes "destroy tab"
	completes "logs tab" 'tab\ \\\"\$\(\>owned\)'
	chaos bake "$NOOP" '$(>owned)'
	completes "baked remove " '\$\(\>owned\)'
	mkdir -p /var/lib/chaos/images/names
	ln -s absent /var/lib/chaos/images/names/docker.io+team+app:1
	completes "image remove " team/app:1
	rm -r /var/lib/chaos/images
	completes "bake --from " Domain-0
	completes "bake --from Domain-0 "
	[[ ! -e owned ]]
}
