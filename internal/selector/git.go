package selector

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// byGit gives the models whose files are untracked, uncommitted, or changed since this branch left the given one.
func (p *project) byGit(branch string) (selection, error) {
	if strings.HasPrefix(branch, "-") {
		return nil, fmt.Errorf("%s is not a branch", branch)
	}
	root, err := git(p.dir, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	changed := map[string]bool{}
	for _, arguments := range [][]string{
		{"ls-files", "-z", "--others", "--exclude-standard"},
		{"diff", "-z", "--name-only", "HEAD", "--"},
		{"diff", "-z", "--name-only", branch + "...", "--"},
	} {
		paths, err := git(root, arguments...)
		if err != nil {
			return nil, err
		}
		for path := range strings.SplitSeq(paths, "\x00") {
			changed[filepath.Join(root, path)] = true
		}
	}
	return p.where(func(node Node) bool {
		resolved, err := filepath.EvalSymlinks(node.Path) // as git's root is
		return err == nil && changed[resolved]
	}), nil
}

func git(dir string, arguments ...string) (string, error) {
	command := exec.Command("git", arguments...)
	command.Dir = dir
	out, err := command.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git %s: %s", arguments[0], strings.TrimSpace(string(failure.Stderr)))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}
