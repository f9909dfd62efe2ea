package tasks

import "reflect"

// clone copies a goal or a setup with all that it refers to, so that the copy can be edited.
func clone[T any](value T) T {
	unshare(reflect.ValueOf(&value).Elem())
	return value
}

func unshare(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			unshare(v.Field(i))
		}
	case !v.CanSet() || kind != reflect.Slice && kind != reflect.Pointer && kind != reflect.Map || v.IsNil():
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			unshare(v.Index(i))
		}
	case kind == reflect.Pointer:
		v.Set(unshared(v.Elem()).Addr())
	default:
		copied := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			copied.SetMapIndex(key, unshared(value))
		}
		v.Set(copied)
	}
}

func unshared(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	unshare(copied)
	return copied
}
