package sim

import (
	"archive/zip"
	"bytes"
	"fmt"

	"github.com/cartproof/cartproof/internal/device/driver/protocol"
	"github.com/cartproof/cartproof/internal/sim/devserver"
	"github.com/cartproof/cartproof/internal/sim/phone"
	"github.com/cartproof/cartproof/internal/sim/shell"
	"github.com/cartproof/cartproof/internal/sim/u2"
)

// appProcess is the app_process command. It runs no Java: it checks that CLASSPATH
// is an archive with a classes.dex, and knows only the two servers' main classes.
func appProcess(os *phone.Phone, serve devserver.Serve) shell.Program {
	const exitAborted = 128 + 6
	if serve == nil {
		serve = devserver.Twin
	}
	classes := map[string]shell.Program{u2.MainClass: u2.Main(os), protocol.MainClass: devserver.Main(os, serve)}
	return func(p *shell.Process) int {
		class := p.Args[min(2, len(p.Args)-1)]
		if len(p.Args) < 3 || classes[class] == nil || !isJar(p, p.Getenv("CLASSPATH")) {
			os.Log.Write(phone.FatalException(p.Machine.NewPID(), "", "java.lang.ClassNotFoundException: "+class))
			fmt.Fprintln(p.Stderr, "Aborted")
			return exitAborted
		}
		return classes[class](p)
	}
}

func isJar(p *shell.Process, name string) bool {
	jar, err := p.ReadFile(name)
	if err != nil {
		return false
	}
	archive, err := zip.NewReader(bytes.NewReader(jar), int64(len(jar)))
	if err != nil {
		return false
	}
	_, err = archive.Open("classes.dex")
	return err == nil
}
