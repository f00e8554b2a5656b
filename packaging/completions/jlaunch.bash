# bash completion for jlaunch. Where it offers nothing, bash offers file names.

_jlaunch() {
  local current=$2 previous=$3 word choices=()
  local flags='--lock --check --train --which --explain --diff --shim --help --jlaunch-version
    --java-home --lockfile --config --release --verify --reorder
    --maven --gradle --project --build-arg --classpath-file --script --stage --pack --root
    --format --strict --verbose --accept --link --trace
    --until-port --until-line --until-command --until-seconds --measure --trace-classes --leaks'
  local java_options='-cp -classpath -jar -m -p -version'

  COMPREPLY=()
  for word in "${COMP_WORDS[@]:0:COMP_CWORD}"; do
    [ "$word" != -- ] || return 0
  done
  # bash splits --flag=value into three words.
  [ "$previous" != = ] || previous=${COMP_WORDS[COMP_CWORD - 2]}
  case $previous in
    --format) choices=(-W 'text json sarif html') ;;
    --java-home | --shim | --maven | --gradle | --stage | --root) choices=(-d) ;;
    *) [[ $current != -* ]] || choices=(-W "$flags $java_options") ;;
  esac
  [ ${#choices[@]} = 0 ] || mapfile -t COMPREPLY < <(compgen "${choices[@]}" -- "$current")
}

complete -o default -o filenames -F _jlaunch jlaunch
