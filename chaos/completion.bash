# SPDX-License-Identifier: BSD-2-Clause
# shellcheck shell=bash
# Completion for chaos. It learns verbs, options and arguments from "chaos help".
#
# A guest may be called "$(reboot)". So nothing here is evaluated, or given to compgen -W, which
# expands its words, and each reply is quoted for the place where it will land.

# _chaos_split TEXT: sets `words`, without their quoting, and `quote` to one that is still open.
_chaos_split() {
	local at char word='' started=''

	words=() quote=''
	for ((at = 0; at < ${#1}; at++)); do
		char=${1:at:1}
		if [[ $char == "$quote" ]]; then
			quote=''
		elif [[ ! $quote && $char == [\'\"] ]]; then
			quote=$char
		elif [[ $char == \\ && (! $quote || ($quote == \" && ${1:at+1:1} == [\$\`\"\\])) ]]; then
			((++at))
			word+=${1:at:1}
		elif [[ ! $quote && $char == [[:space:]] ]]; then
			[[ $started ]] && words+=("$word")
			word='' started=''
			continue
		else
			word+=$char
		fi
		started=1
	done
	words+=("$word")
}

# _chaos_quote TEXT: sets `quoted` to how it is typed after `quote`.
_chaos_quote() {
	local at char

	quoted=$1
	[[ $1 == *[![:alnum:]_.-]* ]] || return 0
	quoted=''
	for ((at = 0; at < ${#1}; at++)); do
		char=${1:at:1}
		case $quote$char in
		\'\' | \"!) quoted+=$quote\\$char$quote ;;
		\"[\$\`\"\\] | [][\ \!\"\#\$\&\'\(\)\*\;\<\>\?\\^\`\{\|\}\~]) quoted+=\\$char ;;
		*) quoted+=$char ;;
		esac
	done
	# Readline takes a quote at either end of a reply for the one that opens or closes it.
	[[ $quote && $quoted == "$quote"* ]] && quoted=$quote$quoted
	[[ $quote && $quoted == *"$quote" ]] && quoted+=$quote
	return 0
}

# _chaos_offer TEXT...: those that fit `current`, less the part `kept` that readline will not replace.
_chaos_offer() {
	local text quoted

	for text; do
		[[ $text == "$current"* && $text != *[[:cntrl:]]* ]] || continue
		_chaos_quote "${text#"$kept"}"
		COMPREPLY+=("$quoted")
	done
}

# Before "--", a name such as "-a" would be taken for an option.
_chaos_offer_name() {
	[[ $1 == -* && ! $options_ended ]] || _chaos_offer "$1"
}

# _chaos_offer_field name|id: of each guest. Names with other escapes than these are not printable.
_chaos_offer_field() {
	local line text pattern='^ *"'$1'": ("(([^"\]|\\["\])*)"|([0-9]+)),?$'

	while IFS= read -r line; do
		[[ $line =~ $pattern ]] || continue
		text=${BASH_REMATCH[2]//\\\\/$'\n'}${BASH_REMATCH[4]}
		text=${text//\\/}
		_chaos_offer_name "${text//$'\n'/\\}"
	done < <("$chaos" list --json 2>/dev/null)
}

_chaos_offer_logs() {
	local log

	for log in /var/log/chaos/{,.}*.log; do
		[[ -e $log ]] || continue
		log=${log##*/}
		_chaos_offer_name "${log%.log}"
	done
}

_chaos_offer_images() {
	local folder

	for folder in /var/lib/chaos/baked/*; do
		[[ ! -e $folder/manifest ]] || _chaos_offer_name "${folder##*/}"
	done
}

# A link's name has "+" for each "/".
_chaos_offer_container_images() {
	local link

	for link in /var/lib/chaos/images/names/*; do
		[[ -L $link ]] || continue
		link=${link##*/}
		link=${link#docker.io+library+}
		link=${link#docker.io+}
		_chaos_offer_name "${link//+//}"
	done
}

_chaos_offer_networks() {
	local file

	for file in /var/lib/chaos/networks/*; do
		[[ ! -f $file ]] || _chaos_offer_name "${file##*/}"
	done
}

_chaos_offer_volumes() {
	local file

	for file in /var/lib/chaos/volumes/*.ext4; do
		file=${file##*/}
		[[ $file == \*.ext4 ]] || _chaos_offer_name "${file%.ext4}"
	done
}

# _chaos_offer_verbs [FIRST-WORD]: the verbs' first words, or the second words after that one.
_chaos_offer_verbs() {
	local line pattern='^  ([a-z0-9-]+)( ([a-z-]+))?  '

	while IFS= read -r line; do
		[[ $line =~ $pattern ]] || continue
		if (($# == 0)); then
			_chaos_offer "${BASH_REMATCH[1]}"
		elif [[ ${BASH_REMATCH[1]} == "$1" && ${BASH_REMATCH[3]} ]]; then
			_chaos_offer "${BASH_REMATCH[3]}"
		fi
	done < <("$chaos" help 2>/dev/null)
}

# _chaos_offer_kind KIND: as a usage line writes it.
_chaos_offer_kind() {
	local hosts

	case $verb:$1 in
	logs:GUEST) _chaos_offer_field name && _chaos_offer_logs ;;
	*:GUEST | domid:NAME) _chaos_offer_field name ;;
	"baked remove:NAME" | "baked export:NAME") _chaos_offer_images ;;
	"image remove:NAME" | *:IMAGE) _chaos_offer_container_images ;;
	"volume remove:NAME") _chaos_offer_volumes ;;
	cp:*) compopt -o default 2>/dev/null ;;
	"net remove:NAME") _chaos_offer_networks ;;
	*:ID) _chaos_offer_field id ;;
	*:FILE | *:DISK) compopt -o default 2>/dev/null ;;
	*:key=value) [[ $current == *=* ]] && compopt -o default 2>/dev/null ;;
	*:HOST*) mapfile -t hosts < <(compgen -A hostname) && _chaos_offer "${hosts[@]}" ;;
	esac
}

# _chaos_learn WORD...: sets `verb`, `kinds` of its arguments, and what its options take in `takes`.
_chaos_learn() {
	local line flag usage='^usage: chaos ([a-z0-9-]+( [a-z-]+)?)( \[OPTION\.\.\.\])?( (.*))?$'
	local option='^  (-[[:alpha:]])?(, |    )?(--[a-z0-9_-]+)?( ([^ ]+))?'

	while IFS= read -r line; do
		if [[ $line =~ $usage ]]; then
			verb=${BASH_REMATCH[1]}
			IFS=' ' read -ra kinds <<<"${BASH_REMATCH[5]//[\[\]]/}"
		elif [[ $verb && $line =~ $option ]]; then
			for flag in "${BASH_REMATCH[1]}" "${BASH_REMATCH[3]}"; do
				[[ $flag ]] && takes[$flag]=${BASH_REMATCH[5]}
			done
		fi
	done < <("$chaos" help "$@" 2>/dev/null)
}

# _chaos_offer_after WORD...: the words between the verb and the one that is being typed.
_chaos_offer_after() {
	local word wanted='' position=0 options_ended=''

	for word; do
		[[ $verb:$word != bake:--from* ]] || kinds=(NAME)
		if [[ $wanted ]]; then
			wanted=''
		elif [[ $options_ended || $word != -?* ]]; then
			((++position))
		elif [[ $word == -- ]]; then
			options_ended=1
		elif [[ $word != *[![:alnum:]-]* ]]; then
			wanted=${takes[$word]-}
		fi
	done

	if [[ $wanted ]]; then
		_chaos_offer_kind "$wanted"
	elif [[ ! $options_ended && $current =~ ^(--[[:alnum:]-]+)= ]]; then
		_chaos_offer_kind "${takes[${BASH_REMATCH[1]}]-}"
	elif [[ ! $options_ended && $current == -* ]]; then
		_chaos_offer --help "${!takes[@]}"
	elif ((position < ${#kinds[@]})); then
		_chaos_offer_kind "${kinds[position]%...}"
	elif ((${#kinds[@]})) && [[ ${kinds[-1]} == *... ]]; then
		_chaos_offer_kind "${kinds[-1]%...}"
	fi
}

_chaos() {
	local typed=${COMP_LINE:0:COMP_POINT} words quote opened current kept chaos verb='' kinds=() help=''
	local -A takes=()

	COMPREPLY=()
	# Bash's own words break at ":" and "=", and $2 is only the last such piece.
	_chaos_split "${typed%"$2"}"
	kept=${words[-1]} opened=$quote
	_chaos_split "$typed"
	quote=$opened chaos=${words[0]} current=${words[-1]}
	((${#words[@]} > 1)) || return 0
	set -- "${words[@]:1:${#words[@]}-2}"

	while [[ ${1-} =~ ^-[vftT]+$ ]]; do
		shift
	done
	[[ ${1-} == help ]] && help=1 && shift

	if (($# == 0)); then
		_chaos_offer_verbs
		[[ $help ]] || _chaos_offer help
		[[ $help || $current != -* ]] || _chaos_offer --help --version
		return 0
	fi
	_chaos_learn "${@:1:2}"
	if [[ ! $verb ]]; then
		(($# == 1)) && _chaos_offer_verbs "$1"
	elif [[ ! $help ]]; then
		[[ $verb == *' '* ]] && shift
		_chaos_offer_after "${@:2}"
	fi
	return 0
}

complete -F _chaos chaos
