# A bot that takes three mulligans, and otherwise the first option.
while read -r request; do
    case $request in
    *'"kind":"mulligan"'*'"mulligans":'[012][,}]*) echo '{"choice": 1}' ;;
    *) echo '{"choice": 0}' ;;
    esac
done
