package config

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Gateway is a warehouse, with where its state is kept and its tests run.
type Gateway struct {
	Name            string         `yaml:"-"` // lower-case
	Connection      Connection     `yaml:"connection"`
	StateConnection *Connection    `yaml:"state_connection"` // nil: in the warehouse
	TestConnection  *Connection    `yaml:"test_connection"`  // nil: DuckDB in memory
	StateSchema     string         `yaml:"state_schema"`
	Variables       map[string]any `yaml:"-"` // the project's, with the gateway's merged in

	_ scheduler `yaml:"scheduler"`
}

type scheduler struct {
	_ string `yaml:"type" oneof:"builtin"`
}

// overridable are the keys that a gateway lays over the project's.
type overridable struct {
	Variables     entry `yaml:"variables"`
	ModelDefaults entry `yaml:"model_defaults"`
}

type gatewayKeys struct {
	Gateway   Gateway     `yaml:",inline"`
	Overrides overridable `yaml:",inline"`
}

var modelDefaultKeys = []string{
	"allow_partials", "audits", "batch_concurrency", "cron", "cron_tz", "dialect", "enabled", "formatting",
	"interval_unit", "kind", "on_additive_change", "on_destructive_change", "on_virtual_update", "optimize_query",
	"owner", "physical_properties", "post_statements", "pre_statements", "session_properties", "start",
	"storage_format", "table_format", "virtual_properties",
}

// check gives the two mappings, empty where they are absent or faulty.
func (o overridable) check(d *decoder) (variables, modelDefaults *node) {
	variables = &node{shape: mapping, entries: d.entries(o.Variables)}
	modelDefaults = &node{shape: mapping, entries: d.entries(o.ModelDefaults), place: o.ModelDefaults.place}
	for _, e := range modelDefaults.entries {
		if !slices.Contains(modelDefaultKeys, e.key) {
			d.unknown(e, modelDefaultKeys)
		}
	}
	return variables, modelDefaults
}

// namedGateways gives the entries under gateways. A single gateway may go unnamed, and so may none at all.
func (doc *document) namedGateways(d *decoder) []entry {
	entries := d.entries(doc.Gateways)
	if len(entries) == 0 {
		return []entry{{value: &node{}}}
	}
	keys := collectFields(reflect.ValueOf(&gatewayKeys{}).Elem(), map[string]field{})
	isName := func(e entry) bool { return !keys[e.key].value.IsValid() }
	if !slices.ContainsFunc(entries, isName) || doc.Gateways.value.get("connection").get("type") != nil {
		return []entry{{value: doc.Gateways.value}}
	}
	return entries
}

// readGateways fills in every gateway, and lays the chosen one's settings over the project's.
func (doc *document) readGateways(d *decoder, requested string) {
	c := &doc.Config
	variables, modelDefaults := doc.Shared.check(d)
	entries := doc.namedGateways(d)
	chosen := strings.ToLower(cmp.Or(requested, doc.DefaultGateway, entries[0].key))
	c.Gateways = make(map[string]*Gateway, len(entries))
	for _, e := range entries {
		keys := gatewayKeys{Gateway: Gateway{Name: e.key, Connection: doc.DefaultConnection, StateSchema: "weft"}}
		d.decode(e, reflect.ValueOf(&keys).Elem())
		ownVariables, ownDefaults := keys.Overrides.check(d)
		gateway := &keys.Gateway
		gateway.TestConnection = cmp.Or(gateway.TestConnection, doc.DefaultTestConnection)
		gateway.Variables = merge(variables, ownVariables).plainMap()
		c.Gateways[e.key] = gateway
		if e.key == chosen {
			c.Gateway, c.Variables, modelDefaults = gateway, gateway.Variables, merge(modelDefaults, ownDefaults)
		}
	}
	c.root = merge(c.root, &node{shape: mapping, entries: []entry{{key: "model_defaults", value: modelDefaults}}})
	c.ModelDefaults = modelDefaults.plainMap()
	maps.DeleteFunc(c.ModelDefaults, func(_ string, value any) bool { return value == nil })

	if c.Gateway == nil {
		at := c.root.nearest("default_gateway").place
		if requested != "" {
			at = cmp.Or(doc.Gateways.place, c.root.place)
		}
		names := slices.Sorted(maps.Keys(c.Gateways))
		d.fail(at.errorf("no gateway is named %s", chosen).
			WithHint("the named gateways are: %s", cmp.Or(strings.Join(names, ", "), "none")).Suggest(chosen, names))
		return
	}
	for _, connection := range []*Connection{&c.Gateway.Connection, c.Gateway.StateConnection, c.Gateway.TestConnection} {
		if connection != nil {
			c.checkConnection(d, connection)
		}
	}
}

// checkConnection is for the chosen gateway only: the others may be finished in a file or variables that are not here.
func (c *Config) checkConnection(d *decoder, connection *Connection) {
	source := connection.source
	if source.value == nil || source.value.shape != mapping {
		return
	}
	if source.value.get("type") == nil {
		d.fail(source.place.errorf("%s needs a type, such as duckdb or postgres", source.key))
	}
	for _, e := range source.value.entries {
		if e.value.text == "None" || reference().FindString(e.value.text) == e.value.text && e.value.text != "" {
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s: %s of %s seems to come from an environment variable that is not set", e.place.file.Path, e.key, source.key))
		}
	}
}
