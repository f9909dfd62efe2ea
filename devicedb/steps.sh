# The device's side of a snapshot. A Source defines these functions once in the shell that it keeps,
# because mksh reads its input a byte at a time. It sets $mark, and the paths $main and $log.
#
# A step prints its data, and then a line with the mark, its name and its exit status.

end() { echo $mark $1 $?; }

# enter comes before each script, as the folder may be replaced while the shell stays open.
# An app that works before the phone is unlocked keeps its database in device-protected storage.
enter() { cd "$home" && [ -r . ] && { [ -e "$main" ] || [ ! -e "$protected/$main" ] || cd "$protected"; }; }

# Inode, size, modification time, change time and name.
format='%i %s %y %z %n'

# list STEP
list() { stat -c "$format" "$main" "$log"; end $1; }

# remember STEP lists, and keeps the text in $listing.
remember() { listing=$(stat -c "$format" "$main" "$log"); echo "$listing"; end $1; }

# part STEP FILE UNIT SKIP COUNT. A file that does not exist reads as empty.
part() { [ ! -e "$2" ] || dd if="$2" bs=$3 skip=$4 count=$5 2>/dev/null; end $1; }

# digest STEP FILE UNIT SKIP COUNT
digest() { dd if="$2" bs=$3 skip=$4 count=$5 2>/dev/null | md5sum; end $1; }

# bytes FILE COUNT has mksh itself put the start of a file into the array h, as numbers.
# That spares a process, and starting those is most of a snapshot's time.
if command set +U 2>/dev/null; then
	bytes() { { read -raN$2 h <"$1"; } 2>/dev/null; }
else
	bytes() { false; }
fi

# start STEP FILE COUNT prints the start of a file. It fails if it had to use dd.
start() {
	if bytes "$2" $3; then
		echo "bytes ${h[*]}$mark $1 0"
	else
		part $1 "$2" $3 0 1
		false
	fi
}

# reach INDEX FRAMES QUIET USUAL BASE FRAMESIZE MOST sets $units to how much of the log is worth
# reading, when FRAMES of it are known. The -shm file has the number of the last commit's frame.
reach() {
	units=$4
	if start index "$1" 136; then
		new=$((h[16] + h[17] * 256 + h[18] * 65536 - $2))
		units=$((new < 1 ? $3 : ($5 + (new < $7 ? new : $7) * $6) / 8192))
	fi
	echo $units$mark reach 0
}

# frames SKIP reads that much.
frames() { part frames "$log" 8192 $1 $units; }

# listed_frames SKIP does so while the files are listed, to stderr.
listed_frames() {
	stat -c "$format" "$main" "$log" >&2 | dd if="$log" bs=8192 skip=$1 count=$units 2>/dev/null || [ ! -e "$log" ]
	end frames
}
