package state

import (
	"errors"
	"fmt"
	"os"
	"os/user"
	"sync"
	"syscall"
	"time"
)

// Holder is the process that has a lease.
type Holder struct {
	User      string    `json:"user"`
	Host      string    `json:"host"`
	Namespace string    `json:"namespace,omitempty"` // containers can share a host name, and not their process numbers
	Process   int       `json:"process"`
	Command   string    `json:"command"`
	Since     time.Time `json:"since"`
}

func (h Holder) String() string {
	return fmt.Sprintf("`%s` by %s on %s (process %d, since %s)", h.Command, h.User, h.Host, h.Process, h.Since.UTC().Format(time.DateTime))
}

// Self describes this process, as far as the system says.
var Self = sync.OnceValue(func() Holder {
	self := Holder{User: "unknown", Process: os.Getpid()}
	self.Host, _ = os.Hostname()
	self.Namespace, _ = os.Readlink("/proc/self/ns/pid")
	if account, err := user.Current(); err == nil {
		self.User = account.Username
	}
	return self
})

// heldHere are the keys of this process's live leases.
var heldHere sync.Map

// gone reports that the holder has certainly stopped, so that its lease need not be waited out.
func (h Holder) gone(lease string, exclusive bool) bool {
	if _, held := heldHere.Load(lease); held {
		return false
	}
	self := Self()
	if h.Host != self.Host || h.Namespace != self.Namespace {
		return exclusive
	}
	if exclusive || h.Process == self.Process {
		return true
	}
	process, err := os.FindProcess(h.Process)
	return err != nil || errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
