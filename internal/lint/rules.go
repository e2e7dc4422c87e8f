package lint

import (
	"slices"

	"github.com/weftsql/weft/internal/diag"
	"github.com/weftsql/weft/internal/model"
)

func builtIn() []Rule {
	return []Rule{
		{Name: "ambiguousorinvalidcolumn", Check: ambiguousOrInvalidColumn},
		{Name: "invalidselectstarexpansion", Check: invalidSelectStarExpansion},
		{Name: "noambiguousprojections", Check: ambiguousProjections},
		{Name: "noselectstar", Check: selectStar},
		{Name: "nomissingaudits", Check: missingAudits},
		{Name: "nomissingunittest", Check: missingUnitTest},
		{Name: "nomissingexternalmodels", Check: missingExternalModels},
		{Name: "nomissinggrain", Check: missingGrain, Advice: true},
		{Name: "nomissingtimefilter", Check: missingTimeFilter, Advice: true},
		{Name: "nomaxdatefilter", Check: maxDateFilter, Advice: true},
		{Name: "nomissinglookback", Check: missingLookback, Advice: true},
	}
}

// unconfigured are the rules for a project that has not enabled the linter: those that find faults, not matters of taste.
func unconfigured() []string {
	return append(ColumnRules(), "nomissingtimefilter", "nomaxdatefilter")
}

func missingAudits(s Subject) []*diag.Error {
	if s.AuditsHash != "" || s.Kind.Name == model.Embedded {
		return nil
	}
	return []*diag.Error{s.fault(nil, "%s has no audits", s.Name).WithHint("add one, such as audits (not_null(columns := (id)))")}
}

func missingUnitTest(s Subject) []*diag.Error {
	if s.Kind.Name == model.Seed || s.Tested(s.Name) {
		return nil
	}
	return []*diag.Error{s.fault(nil, "%s has no unit test", s.Name).WithHint("`weft create_test %s` writes one", s.Name)}
}

func missingExternalModels(s Subject) (faults []*diag.Error) {
	for _, source := range s.Sources {
		if i := slices.IndexFunc(s.Reads, func(r model.Read) bool { return r.Name == source }); i >= 0 {
			faults = append(faults, s.Errorf(s.Reads[i].Span, "%s is not declared as an external model", source).
				WithHint("`weft create_external_models` declares it"))
		}
	}
	return faults
}

func missingGrain(s Subject) []*diag.Error {
	if stored := s.Kind.Name == model.Full || s.Kind.Name.Incremental(); !stored || len(s.Grains) > 0 || len(s.Kind.UniqueKey) > 0 {
		return nil
	}
	return []*diag.Error{s.fault(nil, "%s does not say what one of its rows stands for", s.Name).WithHint("add grain with the columns that identify a row")}
}
