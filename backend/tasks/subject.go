package tasks

import (
	"regexp"
	"slices"
	"strings"

	"github.com/cartproof/cartproof/backend/api"
	"github.com/cartproof/cartproof/backend/catalog"
)

// evaluationID finds the id of an evaluation task, also within a name that a user made from it.
var evaluationID = regexp.MustCompile(`-(eval|eval-ood|test)-\d+`)

// IsEvaluation reports whether training on a task would spoil an evaluation split.
//
// A task in a named split goes by that name, erring towards yes, as another backend
// names its splits as it likes. A user's own goes by its content: it is one if it uses
// the catalog of eval-ood, or if an item's subject belongs to eval or test. That needs
// no seed, and holds for the tasks of every release, whatever id, instruction, look,
// quantity or order of items a copy was given.
func IsEvaluation(task api.Task) bool {
	if api.IsUnseen(task.Shop.UI) {
		return true
	}
	if task.Split != "" && task.Split != FileSplit {
		return !strings.HasPrefix(task.Split, "train")
	}
	if evaluationID.MatchString(task.ID) {
		return true
	}
	ours, err := FromAPI(task)
	if err != nil {
		return false // It is another backend's, whose content we cannot read.
	}
	c, err := catalog.Load(ours.Spec.Setup.Catalog)
	return err != nil || c.Name == catalog.OOD || ours.Spec.isHeldBack(c)
}

// isHeldBack reports whether the task has a subject that the train pool does not own.
func (s Spec) isHeldBack(c *catalog.Catalog) bool {
	return slices.ContainsFunc(s.subjects(c), func(subject string) bool { return subject != "" && !trainPool().owns(subject) })
}

// subjects lists those of a solved task, its first item's first.
func (s Spec) subjects(c *catalog.Catalog) (subjects []string) {
	for _, part := range s.Solution.Parts {
		subjects = append(subjects, s.with(part).subjects(c)...)
	}
	if own := s.Kind.def().subjects; own != nil {
		return own(c, s)
	}
	for _, it := range s.Goal.Items {
		subjects = append(subjects, subjectOf(c, it))
	}
	return subjects
}

// subjectOf returns an item's series, or its query as the generator spells it. It
// returns "" for an item that is like none of the generator's.
func subjectOf(c *catalog.Catalog, it Item) string {
	text := it.Product + it.Query
	found := c.Search(catalog.Query{Text: text}).Products
	if len(found) == 0 {
		return ""
	}
	p := found[0]
	if it.Query == "" {
		// The model may be one that the catalog lacks.
		if p = first(slices.Concat(found, p.Kind.Products), func(p *catalog.Product) bool { return HasWords(text, p.Brand+" "+p.Series) }); p == nil {
			return ""
		}
		return seriesOf(p)
	}
	branded, featured := HasWords(text, p.Brand), HasWords(text, p.Feature)
	if !branded && !featured {
		return ""
	}
	return queryFor(p, branded, featured)
}

func seriesOf(p *catalog.Product) string { return p.Brand + p.Series + p.Kind.Name }

// queryFor describes the product and some of its rivals.
func queryFor(p *catalog.Product, branded, featured bool) string {
	query := strings.ToLower(p.Kind.Name)
	if featured {
		query = strings.ToLower(p.Feature) + " " + query
	}
	if branded {
		query = p.Brand + " " + query
	}
	return query
}
