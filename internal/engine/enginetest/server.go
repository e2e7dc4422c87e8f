package enginetest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/weftsql/weft/internal/engine"
)

// server is a database server that is started once for all the tests of a binary.
type server struct {
	program string   // the server's executable
	folders []string // patterns of where it may be, besides PATH
	// script prepares the current folder, then execs the server, whose path is $SERVER, on $PORT.
	script     string
	stopSignal string
	admin      func(port int) string // the connection of its administrator

	once    sync.Once
	err     error
	port    int
	process *exec.Cmd
	leash   io.Closer
}

var errNotInstalled = errors.New("not installed")

// need starts the server unless it runs.
func (s *server) need(t testing.TB) {
	t.Helper()
	s.once.Do(func() { s.err = s.start() })
	if errors.Is(s.err, errNotInstalled) {
		skipMissing(t, s.program)
	}
	if s.err != nil {
		t.Fatalf("cannot start %s: %v", s.program, s.err)
	}
}

func (s *server) find() (string, error) {
	if path, err := exec.LookPath(s.program); err == nil {
		return path, nil
	}
	for _, folder := range s.folders {
		if paths, _ := filepath.Glob(filepath.Join(folder, s.program)); len(paths) > 0 {
			return paths[len(paths)-1], nil
		}
	}
	return "", errNotInstalled
}

// keeper runs a server until its own input ends, which it does at the latest when the tests' process dies.
// It outlasts an interrupt, so as to remove the folder.
const keeper = `trap : INT TERM
sh -ec "$SCRIPT" >log 2>&1 </dev/null &
read -r _
kill -s "$SIGNAL" $!
wait
rm -rf "$FOLDER"`

func (s *server) start() error {
	program, err := s.find()
	if err != nil {
		return err
	}
	if s.port, err = freePort(); err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "weft-"+s.program+"-")
	if err != nil {
		return err
	}
	s.process = exec.Command("sh", "-c", keeper)
	s.process.Dir = folder
	s.process.Env = []string{
		"PATH=" + filepath.Dir(program) + ":" + os.Getenv("PATH"), "HOME=" + folder, "TMPDIR=" + folder, "FOLDER=" + folder,
		"SCRIPT=" + s.script, "SIGNAL=" + s.stopSignal, "SERVER=" + program, fmt.Sprint("PORT=", s.port), "PASSWORD=" + Password,
	}
	if err := dropPrivileges(s.process); err != nil {
		return err
	}
	if s.leash, err = s.process.StdinPipe(); err != nil {
		return err
	}
	if err := s.process.Start(); err != nil {
		return err
	}
	if err := s.await(); err != nil {
		log, _ := os.ReadFile(filepath.Join(folder, "log"))
		return fmt.Errorf("%w\n%s", err, log)
	}
	return nil
}

func (s *server) await() error {
	const patience = 90 * time.Second
	for deadline := time.Now().Add(patience); ; time.Sleep(50 * time.Millisecond) {
		conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", s.port))
		if err == nil {
			return errors.Join(conn.Close(), administer(s.admin(s.port), func(context.Context, *engine.Session) error { return nil }))
		}
		if time.Now().After(deadline) {
			return err
		}
	}
}

func (s *server) stop() {
	if s.leash != nil {
		_ = s.leash.Close()
		_ = s.process.Wait() // the tests are over, so there is nobody to tell
		s.leash = nil
	}
}

// run has the administrator run statements, one at a time.
func (s *server) run(t testing.TB, statements ...string) {
	t.Helper()
	err := administer(s.admin(s.port), func(ctx context.Context, session *engine.Session) error {
		for _, statement := range statements {
			if _, err := session.Exec(ctx, statement); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
