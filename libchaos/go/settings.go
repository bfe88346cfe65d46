// SPDX-License-Identifier: BSD-2-Clause

package chaos

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Settings are the keys of chaos.cfg(5) with their values, which are literal. A value is a string,
// an integer, a bool or a []string, a map[string]string for "env" and "labels", or a [Device] or a
// []Device for "vif", "disk" and "p9". nil unsets a key.
type Settings map[string]any

// A Device has the options of a vif, a disk or a shared directory, such as "vdev" and "target".
type Device map[string]string

// A setting has one of a string, a list of strings and a list of devices, or nothing.
type setting struct {
	key     string
	text    *string
	isList  bool
	items   []string
	devices []Device
}

func sortedKeys[V any](m map[string]V) []string {
	return slices.Sorted(maps.Keys(m))
}

func scalar(value any) (string, bool) {
	switch v := reflect.ValueOf(value); {
	case v.Kind() == reflect.String:
		return v.String(), true
	case v.Kind() == reflect.Bool && v.Bool():
		return "1", true
	case v.Kind() == reflect.Bool:
		return "0", true
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10), true
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10), true
	}
	return "", false
}

func pairs(key string, values map[string]string) (items []string, err error) {
	for _, name := range sortedKeys(values) {
		if strings.Contains(name, "=") {
			return nil, invalid(`a name in %s cannot hold "="`, key)
		}
		items = append(items, name+"="+values[name])
	}
	return items, nil
}

func newSetting(key string, value any) (s setting, err error) {
	s = setting{key: key, isList: value != nil}
	switch v := value.(type) {
	case nil:
	case Device:
		s.devices = []Device{v}
	case []Device:
		s.devices = v
	case []string:
		s.items = v
	case map[string]string:
		s.items, err = pairs(key, v)
	default:
		text, ok := scalar(value)
		if !ok {
			return s, invalid("%q cannot be a %T", key, value)
		}
		s = setting{key: key, text: &text}
	}
	hasDevices := key == "vif" || key == "disk" || key == "p9"
	if hasDevices && (s.text != nil || len(s.items) > 0) {
		return s, invalid("%s takes a chaos.Device for each device", key)
	}
	if !hasDevices && len(s.devices) > 0 {
		return s, invalid("%q is not a list of devices", key)
	}
	return s, err
}

func (settings Settings) list() (all []setting, err error) {
	for _, key := range sortedKeys(settings) {
		s, err := newSetting(key, settings[key])
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, nil
}

var word = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

func checkWord(name string) error {
	if !word.MatchString(name) {
		return invalid("there is no key or option %q", name)
	}
	return nil
}

// specification is for the calls that take a device as text. No value can end its option there.
func (d Device) specification() (string, error) {
	var options, last []string
	for _, name := range sortedKeys(d) {
		if err := checkWord(name); err != nil {
			return "", err
		}
		switch value := d[name]; {
		case name == "target" && !strings.HasSuffix(value, ","):
			// A disk's target takes the rest of the text.
			last = []string{"target=" + value}
		case strings.Contains(value, ","):
			return "", invalid("the option %s cannot hold a comma here", name)
		default:
			options = append(options, name+"="+value)
		}
	}
	return strings.Join(append(options, last...), ","), nil
}

func quoted(value string) string {
	text := []byte{'"'}
	for _, b := range []byte(value) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			text = fmt.Appendf(text, `\x%02x`, b)
		} else {
			text = append(text, b)
		}
	}
	return string(append(text, '"'))
}

func (s setting) override() (string, error) {
	if err := checkWord(s.key); err != nil {
		return "", err
	}
	if s.text != nil {
		return s.key + "=" + quoted(*s.text), nil
	}
	if !s.isList {
		return s.key + "=", nil
	}
	var items []string
	for _, item := range s.items {
		items = append(items, quoted(item))
	}
	for _, device := range s.devices {
		text, err := device.specification()
		if err != nil {
			return "", err
		}
		items = append(items, quoted(text))
	}
	return s.key + "=[" + strings.Join(items, ",") + "]", nil
}

// overrides returns what a fork and a restore take: each value escaped, so that it arrives as it is.
func (settings Settings) overrides() ([]string, error) {
	all, err := settings.list()
	overrides := make([]string, len(all))
	for i := 0; i < len(all) && err == nil; i++ {
		overrides[i], err = all[i].override()
	}
	return overrides, err
}
