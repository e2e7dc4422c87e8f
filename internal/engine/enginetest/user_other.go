//go:build !unix

package enginetest

import "os/exec"

// dropPrivileges reports that the servers cannot be run here, where there is no shell for their scripts.
func dropPrivileges(*exec.Cmd) error { return errNotInstalled }
