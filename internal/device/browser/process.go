package browser

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/cartproof/cartproof/internal/device/browser/cdp"
	"github.com/cartproof/cartproof/internal/tempdir"
)

// process is a Chromium of our own. It is driven over a pipe, so it opens no port
// that another program could drive it by, and it ends when we do.
type process struct {
	cmd *exec.Cmd
	// dir holds all that it writes.
	dir *tempdir.Dir
}

// Find returns the program that a setting names or, with none, a Chromium on PATH.
func Find(setting string) (string, error) {
	if setting != "" {
		path, err := exec.LookPath(setting)
		if err != nil {
			return "", fmt.Errorf("cannot run the browser %q (%w); name Chromium's program, or a CDP endpoint that starts with ws:// or http://", setting, errors.Unwrap(err))
		}
		return path, nil
	}
	// The headless shell comes first, as it makes a context much faster.
	for _, name := range []string{
		"chromium-headless-shell", "chrome-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("no Chromium is on PATH; install it, or name its program or a CDP endpoint with --chromium or %s", Variable)
}

func arguments(dir string) []string {
	args := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + dir, "--no-startup-window", "--no-first-run",
		// Every request is answered over CDP, so it needs no network at all.
		"--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server", "--disable-quic",
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-extensions", "--disable-default-apps", "--disable-component-extensions-with-background-pages",
		"--disable-breakpad", "--password-store=basic", "--use-mock-keychain", "--mute-audio",
		"--disable-gpu", "--disable-dev-shm-usage", "--force-color-profile=srgb",
		// No page is in front, and each must run as if it were.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		"--disable-features=PaintHolding,Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,BackForwardCache",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // It refuses to start as root otherwise.
	}
	return args
}

func launch(program string) (*process, *cdp.Conn, error) {
	dir, err := tempdir.New(tempdir.Chromium)
	if err != nil {
		return nil, nil, err
	}
	p := &process{dir: dir, cmd: exec.Command(program, arguments(dir.Path)...)}
	conn, err := p.start()
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("cannot start %s: %w", program, err), dir.Remove())
	}
	return p, conn, nil
}

func (p *process) start() (*cdp.Conn, error) {
	log, err := os.Create(p.logPath())
	if err != nil {
		return nil, err
	}
	defer log.Close()
	commands, toBrowser, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer commands.Close()
	fromBrowser, replies, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, toBrowser.Close())
	}
	defer replies.Close()
	p.cmd.Stderr, p.cmd.ExtraFiles = log, []*os.File{commands, replies}
	p.cmd.Env = append(os.Environ(), "TMPDIR="+p.dir.Path, "XDG_CONFIG_HOME="+p.dir.Path)
	setProcessGroup(p.cmd)
	conn := cdp.OverPipe(fromBrowser, toBrowser)
	if err := p.cmd.Start(); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func (p *process) logPath() string { return filepath.Join(p.dir.Path, "stderr.log") }

// lastOutput is what a browser printed before it failed to start.
func (p *process) lastOutput() []byte {
	const kept = 400
	log, _ := os.ReadFile(p.logPath()) // Then it said nothing.
	return bytes.TrimSpace(log[max(0, len(log)-kept):])
}

// stop gives it no notice: it holds nothing worth saving, and may be hung.
func (p *process) stop() {
	killAll(p.cmd)
	_ = p.cmd.Wait()   // It was killed.
	_ = p.dir.Remove() // A later sweep takes what is left.
}
