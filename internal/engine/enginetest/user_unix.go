//go:build unix

package enginetest

import (
	"os"
	"os/exec"
	"syscall"
)

// dropPrivileges has root's command run as the user nobody, since the servers refuse to run as root.
func dropPrivileges(command *exec.Cmd) error {
	if os.Geteuid() != 0 {
		return nil
	}
	const nobody = 65534
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	return os.Chown(command.Dir, nobody, nobody)
}
