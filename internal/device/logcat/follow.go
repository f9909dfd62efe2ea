package logcat

// FollowCommand prints the lines that [Read] reads, and goes on to print new ones as they come.
const FollowCommand = "logcat -b crash -b events -v epoch -s AndroidRuntime:E libc:F DEBUG:F am_crash:I am_anr:I"
