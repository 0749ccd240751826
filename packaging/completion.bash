# Bash completion for sinew. It asks the program's own help, so it cannot fall behind.
# shellcheck shell=bash

_sinew() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=("$1") help commands choices
    local i=1
    while true; do
        help=$("${command[@]}" --help 2>/dev/null)
        commands=$(sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\).*/\1/p' <<<"$help")
        if ((i >= COMP_CWORD)) || ! grep -qxF -- "${COMP_WORDS[i]:-none}" <<<"$commands"; then
            break
        fi
        command+=("${COMP_WORDS[i++]}")
    done
    if [[ $word == -* ]]; then
        choices=$(sed -n 's/^  \(-[^ ]*\).*/\1/p' <<<"$help" | tr , ' ')
    elif [[ $previous =~ ^--[a-z-]+$ ]]; then
        choices=$(sed -n "s/^  \(-.,\)\?$previous \([^ ]*|[^ ]*\).*/\2/p" <<<"$help" | tr '|' ' ')
    else
        choices=$commands
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# With no other answer, it offers files.
complete -o default -F _sinew sinew
