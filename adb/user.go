package adb

// FindUser is a shell command that sets $user to the user in front. A script needs it because "am start"
// acts for that user, but "pm" and "run-as" for user 0. Recovery has no am, and only user 0.
const FindUser = `{ user=$(am get-current-user) || { [ $? = 127 ] && user=0; }; }`

// RunAs returns a command that runs the words after it as an app of the user in front, in the app's
// folder and with $user set.
func RunAs(pkg string) []string {
	return []string{"sh", "-c", FindUser + ` && export user && exec run-as "$0" --user "$user" "$@"`, pkg}
}
