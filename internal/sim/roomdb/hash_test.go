package roomdb_test

import (
	"crypto/md5"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

type Entity struct {
	TableName  string
	CreateSQL  string
	Fields     []Field
	PrimaryKey struct {
		AutoGenerate bool
		ColumnNames  []string
	}
	Indices             []Index
	ForeignKeys         []ForeignKey
	FTSVersion          string
	FTSOptions          FTSOptions
	ContentSyncTriggers []string
}

type Field struct {
	ColumnName   string
	Affinity     string
	NotNull      bool
	DefaultValue *string
}

type Index struct {
	Name        string
	Unique      bool
	ColumnNames []string
	Orders      []string
	CreateSQL   string
}

type ForeignKey struct {
	Table              string
	OnDelete, OnUpdate string
	Columns            []string
	ReferencedColumns  []string
}

type FTSOptions struct {
	Tokenizer            string
	TokenizerArgs        []string
	ContentTable         string
	LanguageIDColumnName string
	MatchInfo            string
	NotIndexedColumns    []string
	PrefixSizes          []json.Number
	PreferredOrder       string
}

// computeHash works out the identity hash that Room's compiler gives a schema.
// It returns "" where the export has lost something that went into the hash: the
// space around a view's query, or a full-text table's own rowid column.
func computeHash(t *testing.T, exported []byte) string {
	var file struct {
		Database struct {
			Entities []Entity
			Views    []any
		}
	}
	require.NoError(t, json.Unmarshal(exported, &file))
	s := file.Database
	hidesRowID := func(e Entity) bool { return e.FTSVersion != "" && len(e.PrimaryKey.ColumnNames) > 0 }
	if len(s.Views) > 0 || slices.ContainsFunc(s.Entities, hidesRowID) {
		return ""
	}
	return digest(sortedKeys(s.Entities, Entity.key)...)
}

func (e Entity) key() string {
	primaryKey := fmt.Sprintf("%t-[%s]", e.PrimaryKey.AutoGenerate, strings.Join(e.PrimaryKey.ColumnNames, ", "))
	columns := sortedKeys(e.Fields, Field.key)
	if e.FTSVersion != "" {
		return digest(slices.Concat([]string{e.TableName}, columns, []string{e.FTSVersion, e.FTSOptions.key()})...)
	}
	foreignKeys := sortedKeys(e.ForeignKeys, func(k ForeignKey) string { return k.key(e.CreateSQL) })
	return digest(slices.Concat([]string{e.TableName, primaryKey}, columns, sortedKeys(e.Indices, Index.key), foreignKeys)...)
}

func (f Field) key() string {
	key := fmt.Sprintf("%s-%s-%t", f.ColumnName, f.Affinity, f.NotNull)
	if f.DefaultValue != nil {
		key += "-defaultValue=" + *f.DefaultValue
	}
	return key
}

func (i Index) key() string {
	key := fmt.Sprintf("%t-%s-%s", i.Unique, i.Name, strings.Join(i.ColumnNames, ","))
	if len(i.Orders) > 0 {
		key += "-" + strings.Join(i.Orders, ",")
	}
	return key
}

// key needs the table's SQL, which alone says whether the key is deferred.
func (k ForeignKey) key(createTable string) string {
	deferred := strings.Contains(createTable, fmt.Sprintf(
		"FOREIGN KEY(`%s`) REFERENCES `%s`(`%s`) ON UPDATE %s ON DELETE %s DEFERRABLE",
		strings.Join(k.Columns, "`, `"), k.Table, strings.Join(k.ReferencedColumns, "`, `"), k.OnUpdate, k.OnDelete))
	return fmt.Sprintf("%s-%s-%s-%s-%s-%t",
		k.Table, strings.Join(k.ReferencedColumns, ","), strings.Join(k.Columns, ","), k.OnDelete, k.OnUpdate, deferred)
}

func (o FTSOptions) key() string {
	prefixes := make([]string, len(o.PrefixSizes))
	for i, size := range o.PrefixSizes {
		prefixes[i] = size.String()
	}
	return digest(o.Tokenizer, strings.Join(o.TokenizerArgs, ", "), o.ContentTable, o.LanguageIDColumnName,
		o.MatchInfo, strings.Join(o.NotIndexedColumns, ", "), strings.Join(prefixes, ", "), o.PreferredOrder)
}

func sortedKeys[T any](items []T, key func(T) string) []string {
	keys := make([]string, len(items))
	for i, item := range items {
		keys[i] = key(item)
	}
	slices.SortStableFunc(keys, func(a, b string) int { return strings.Compare(strings.ToLower(a), strings.ToLower(b)) })
	return keys
}

func digest(parts ...string) string {
	const separator = "?:?"
	sum := md5.Sum([]byte(strings.Join(parts, separator) + separator))
	return hex.EncodeToString(sum[:])
}
