#!/bin/sh
# Each output that the README and the manual show is what kticks prints for that capture.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
cp -R "$fixtures"/guide/* "$fixtures"/windows/home-* "$top/contrib/sample.snap" .
mkdir contrib shown
cp "$top"/contrib/*.snap contrib/

# Each file in shown/ gets a command, and then the lines that are shown for it. In the manual, a
# comment before the block gives the command, since the block itself may show a live one.
awk '/^    \$ kticks / { file = "shown/readme-" NR; print substr($0, 7) >file; next }
	!/^    / { file = "" }
	file { print substr($0, 5) >file }' "$top/README"
awk '/^\.\\" prints: / { file = "shown/manual-" NR; print substr($0, 13) >file; next }
	/^\.Ed/ { file = "" }
	file && !/^(\.Bd|[#$] kticks|\\&\.\.\.$)/ { print >file }' "$top/man/kticks-guide.7" "$top/man/kticks.8"
same 'the blocks' "$(cat "$top/README" "$top"/man/*.[78] | grep -c -e '^    [$] kticks' -e 'prints: kticks')" "$(set -- shown/* && echo $#)"

for block in shown/*; do
	command=$(sed 1q "$block")
	eval "$command" >out 2>err
	sed 1d "$block" >wanted
	holds "$command shows some lines" [ "$(wc -l <wanted)" -gt 2 ]
	same "$command prints them, in that order" '' "$(awk 'NR == FNR { line[++count] = $0; next }
		$0 == line[found + 1] { found++ } END { if (found < count) print "missing: " line[found + 1] }' wanted out)"
done
