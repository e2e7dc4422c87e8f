package project

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weftsql/weft/internal/dbt/resource"
	"github.com/weftsql/weft/internal/diag"
)

const profilesFile = "profiles.yml"

// Profile is the chosen target of profiles.yml.
type Profile struct {
	Target resource.Data // as templates see it, so without credentials
	Config diag.File     // the same in the words of config.yaml
}

// Profile finds the project's profile, and renders only the chosen target, as the others may lack their variables.
func (s *Settings) Profile() (*Profile, error) {
	name, err := s.Text("profile", "")
	if err != nil {
		return nil, err
	}
	name, path := cmp.Or(s.options.Profile, name), s.profilesPath()
	if path == "" {
		return nil, fault(profilesFile, "there is none in the project's folder or in ~/.dbt").WithHint("name its folder with --profiles-dir")
	}
	profiles, err := s.readYAML(path)
	if err != nil {
		return nil, err
	}
	profile := profiles.Map(name)
	if profile.IsZero() {
		return nil, fault(path, "there is no profile %s", name).Suggest(name, keys(profiles))
	}
	chosen, err := s.withSecrets(resource.NewData("target", cmp.Or(s.options.Target, profile.Text("target"), "default")), path)
	if err != nil {
		return nil, err
	}
	target, outputs := chosen.Text("target"), profile.Map("outputs")
	if outputs.Map(target).IsZero() {
		return nil, fault(path, "the profile %s has no target %s", name, target).WithHint("its targets are: %s", strings.Join(keys(outputs), ", "))
	}
	output, err := s.withSecrets(outputs.Map(target), path)
	if err != nil {
		return nil, err
	}
	return s.describe(output, resource.NewData("name", target, "target_name", target, "profile_name", name), path)
}

func keys(d resource.Data) (names []string) {
	for name := range d.All() {
		names = append(names, name)
	}
	return names
}

func (s *Settings) profilesPath() string {
	paths := []string{filepath.Join(s.Dir, profilesFile)}
	if home, err := os.UserHomeDir(); err == nil {
		paths = append(paths, filepath.Join(home, ".dbt", profilesFile))
	}
	if s.options.ProfilesDir != "" {
		path, _ := filepath.Abs(filepath.Join(s.options.ProfilesDir, profilesFile))
		return path
	}
	for i, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return []string{profilesFile, path}[i]
		}
	}
	return ""
}

// connectionKeys gives weft's name for each key of a target, or "" for one that changes no result.
func connectionKeys(engine string) map[string]string {
	switch engine {
	case "duckdb":
		return map[string]string{"path": "database", "extensions": "extensions", "settings": "connector_config", "secrets": "secrets",
			"database": "", "attach": "", "keep_open": "", "external_root": ""}
	case "postgres":
		return map[string]string{"host": "host", "port": "port", "user": "user", "password": "password", "pass": "password",
			"dbname": "database", "database": "database", "role": "role", "sslmode": "sslmode", "connect_timeout": "connect_timeout",
			"keepalives_idle": "keepalives_idle", "application_name": "application_name"}
	}
	return nil
}

func (s *Settings) describe(output, target resource.Data, path string) (*Profile, error) {
	engine := output.Text("type")
	known, connection := connectionKeys(engine), resource.NewData("type", engine)
	if known == nil {
		return nil, fault(path, "a target of type %q is not supported", engine).WithHint("weft runs dbt projects on duckdb and postgres")
	}
	for key, v := range output.All() {
		switch renamed, ok := known[key]; {
		case renamed != "" && v != nil:
			connection.Set(renamed, v)
		case !ok && !slices.Contains([]string{"type", "schema", "threads", "retries"}, key):
			return nil, fault(path, "the setting %s of a %s target is not supported", key, engine)
		}
	}
	if engine == "duckdb" {
		connection = attach(connection, output.Maps("attach"))
	} else if threads := output.Get("threads"); threads != nil {
		connection.Set("concurrent_tasks", threads)
	}
	schema := cmp.Or(output.Text("schema"), map[string]string{"duckdb": "main", "postgres": "public"}[engine])
	target = target.With(resource.NewData("type", engine, "schema", schema, "threads", cmp.Or(output.Get("threads"), 1)))
	for _, key := range []string{"host", "port", "user", "dbname"} {
		if v := output.Get(key); v != nil {
			target.Set(key, v)
		}
	}
	// Targets often share a database and differ in their schema, so each schema has a state of its own.
	gateway := resource.NewData("connection", connection, "state_schema", "weft_"+strings.ToLower(schema), "variables", s.textVariables())
	text, err := json.MarshalIndent(resource.NewData("project", s.Name, "model_defaults", resource.NewData("dialect", engine),
		"gateways", resource.NewData(target.Text("name"), gateway)), "", " ")
	return &Profile{target, diag.File{Path: path, Text: string(text)}}, err
}

// textVariables are the variables that could be passwords, for the configuration to tell by their names.
func (s *Settings) textVariables() resource.Data {
	texts := resource.NewData()
	for name, v := range s.own.Map("vars").With(s.vars).All() {
		if text, ok := v.(string); ok {
			texts.Set(strings.ToLower(name), text)
		}
	}
	return texts
}

// attach lists a DuckDB target's own database and the attached ones as catalogs.
func attach(connection resource.Data, attached []resource.Data) resource.Data {
	if len(attached) == 0 {
		return connection
	}
	stem := func(path string) string {
		return strings.Trim(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), ":")
	}
	own := cmp.Or(connection.Text("database"), ":memory:")
	catalogs := resource.NewData(stem(own), own)
	for _, other := range attached {
		path := other.Text("path")
		catalogs.Set(cmp.Or(other.Text("alias"), stem(path)),
			resource.NewData("type", cmp.Or(other.Text("type"), "duckdb"), "path", path, "read_only", other.Flag("read_only", false)))
	}
	connection.Dict().Delete("database")
	connection.Set("catalogs", catalogs)
	return connection
}
