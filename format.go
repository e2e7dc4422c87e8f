package weft

import (
	"fmt"
	"slices"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/format"
	"github.com/weftsql/weft/internal/parallel"
	"github.com/weftsql/weft/sql/dialects"
	"github.com/weftsql/weft/sql/print"
)

// FormatOptions are the flags of `weft format`.
type FormatOptions struct {
	Paths         []string // files, folders or glob patterns. Default: all models, audits and metrics
	Style         print.Options
	AppendNewline bool
	Transpile     string // the dialect to translate to
	Check         bool   // write nothing
}

// Format lays out the project's SQL files, and gives those that it changed or, with Check, would. It goes on past a
// file that it must refuse, so both results may be set.
func (p *Project) Format(options FormatOptions) (changed []string, err error) {
	settings := format.Options{Style: options.Style, AppendNewline: options.AppendNewline}
	if options.Transpile != "" {
		if settings.To, err = dialects.Lookup(options.Transpile); err != nil {
			return nil, err
		}
	}
	files, err := p.formattedFiles(settings, options.Paths)
	if err != nil {
		return nil, err
	}
	differ, errs := make([]bool, len(files)), make([]error, len(files))
	parallel.Each(len(files), func(i int) { differ[i], errs[i] = files[i].by.File(files[i].path, !options.Check) })
	for i, file := range files {
		if differ[i] {
			changed = append(changed, file.path)
		}
	}
	return changed, diag.Join(errs...)
}

type formattedFile struct {
	by   *format.Formatter
	path string
}

func (p *Project) formattedFiles(settings format.Options, targets []string) (files []formattedFile, err error) {
	unused := slices.Clone(targets)
	for _, cfg := range p.configs {
		formatter, err := format.New(cfg, settings)
		if err != nil {
			return nil, err
		}
		paths, err := formatter.Files()
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			reaches := func(target string) bool { return cfg.Reaches(target, path) }
			if len(targets) == 0 || slices.ContainsFunc(targets, reaches) {
				files, unused = append(files, formattedFile{formatter, path}), slices.DeleteFunc(unused, reaches)
			}
		}
	}
	for _, target := range unused {
		if !p.Config.Exists(target) {
			return nil, fmt.Errorf("there is no file %s", target)
		}
		p.warn("%s is skipped: it is no model, audit or metric of the project", target) // as a commit hook may name
	}
	return files, nil
}
