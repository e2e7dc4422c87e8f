package weft

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/weftsql/weft/internal/atomicfile"
	"github.com/weftsql/weft/internal/config"
	"github.com/weftsql/weft/internal/engine"
	"github.com/weftsql/weft/internal/external"
	"github.com/weftsql/weft/internal/load"
	"github.com/weftsql/weft/internal/model"
	"github.com/weftsql/weft/internal/relation"
	"github.com/weftsql/weft/sql/dialects"
)

// ExternalFile is a project's list of external models, after it was brought up to date.
type ExternalFile struct {
	Path    string
	Tables  int // how many were described
	Changed bool
}

// CreateExternalModels records the columns of the tables that each project reads and does not make. A table that
// cannot be described is a warning, or with strict an error.
func (p *Project) CreateExternalModels(ctx context.Context, strict bool) ([]ExternalFile, error) {
	all, err := p.read()
	if err != nil {
		return nil, err
	}
	models, err := load.Inspect(all) // the columns that seem unknown may be the ones that are yet to be recorded
	if err != nil {
		return nil, err
	}
	files := make([]ExternalFile, len(p.configs))
	for i, cfg := range p.configs {
		if files[i], err = p.recordSources(ctx, cfg, models, strict); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (p *Project) recordSources(ctx context.Context, cfg *config.Config, models *model.Set, strict bool) (result ExternalFile, err error) {
	stored, err := load.ExternalFile(cfg.Dir)
	if err != nil {
		return result, err
	}
	options := external.Options{Target: p.target, Gateway: cfg.Gateway.Name, ThisGateway: p.options.Gateway != ""}
	if options.Dialect, err = dialects.Lookup(cfg.Dialect); err != nil {
		return result, err
	}
	file, err := external.Open(stored, options)
	if err != nil {
		return result, err
	}
	gateways := sourcesOf(models, cfg.Dir, file)
	for _, name := range slices.SortedFunc(maps.Keys(gateways), relation.Compare) {
		refusal, err := p.recordSource(ctx, file, name, gateways[name])
		switch {
		case err != nil:
			return result, err
		case refusal == nil:
			result.Tables++
		case strict:
			return result, fmt.Errorf("cannot record %s: %w", name, refusal)
		default:
			p.warn("cannot record %s: %v", name, refusal)
		}
	}
	if result.Path, result.Changed = filepath.Join(cfg.Dir, stored.Path), file.Changed(); !result.Changed {
		return result, nil
	}
	text, err := file.Text()
	if err != nil {
		return result, err
	}
	return result, atomicfile.Write(result.Path, []byte(text))
}

// recordSource tells a fault of the one table from a failure of the connection.
func (p *Project) recordSource(ctx context.Context, file *external.File, name relation.Name, gateway string) (refusal, err error) {
	err = p.session(ctx, gateway, func(s *engine.Session) error {
		columns, err := s.Columns(ctx, name)
		switch {
		case ctx.Err() != nil || s.Engine().Transient(err):
			return err
		case s.Engine().MissingRelation(err):
			refusal = errors.New("there is no such table")
		case err != nil:
			refusal = err
		default:
			refusal = file.Record(name, columns)
		}
		return nil
	})
	return refusal, err
}

// sourcesOf gives the tables that belong in a project's file, each with the gateway of a model that reads it.
func sourcesOf(models *model.Set, dir string, file *external.File) map[relation.Name]string {
	gateways := map[relation.Name]string{}
	for _, m := range models.All() {
		if m.Dir != dir {
			continue
		}
		if m.Kind.Name == model.External && file.Lists(m.Name) {
			gateways[m.Name] = ""
		}
		for _, name := range slices.Concat(m.Sources, m.Parents) {
			if _, listed := gateways[name]; listed || models.Get(name) == nil {
				gateways[name] = m.Gateway
			}
		}
	}
	return gateways
}
