// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
import "C"

import "runtime"

type (
	cConfig   = C.struct_chaos_config
	cSettings = C.struct_chaos_settings
)

// A Config is a checked config with its defaults filled in, which never changes. It needs no Xen.
type Config struct {
	c *held[*cConfig]
}

func ownConfig(c *cConfig, err error) (*Config, error) {
	if err != nil {
		return nil, err
	}
	return &Config{hold(c, newShare(nil, func() { C.chaos_config_free(c) }))}, nil
}

func copyConfig(c *cConfig) (*Config, error) {
	return ownConfig(obtain(func(e *cError) *cConfig { return C.chaos_config_copy(c, e) }))
}

func (s setting) assign(to *cSettings) error {
	values := []string{s.key}
	if s.text != nil {
		values = append(values, *s.text)
	} else if s.isList && s.key == "vif" {
		// Unset, it would give a container its default.
		values = append(values, "")
	}
	err := tryTexts(values, func(t []*C.char, e *cError) C.int { return C.chaos_settings_set(to, t[0], t[1], e) })
	for i := 0; i < len(s.items) && err == nil; i++ {
		err = tryTexts([]string{s.key, s.items[i]}, func(t []*C.char, e *cError) C.int {
			return C.chaos_settings_add(to, t[0], t[1], e)
		})
	}
	for i := 0; i < len(s.devices) && err == nil; i++ {
		values = []string{s.key}
		for _, name := range sortedKeys(s.devices[i]) {
			values = append(values, name, s.devices[i][name])
		}
		err = tryTexts(values, func(t []*C.char, e *cError) C.int {
			return C.chaos_settings_add_device(to, t[0], &t[1], e)
		})
	}
	return err
}

func resolve(settings Settings, values []string, begin func([]*C.char, *cError) *cSettings) (*Config, error) {
	all, err := settings.list()
	if err != nil {
		return nil, err
	}
	c, err := obtainTexts(values, begin)
	if err != nil {
		return nil, err
	}
	defer C.chaos_settings_free(c)
	for _, s := range all {
		if err := s.assign(c); err != nil {
			return nil, err
		}
	}
	return ownConfig(obtain(func(e *cError) *cConfig { return C.chaos_config_new(c, e) }))
}

// NewConfig makes a config from settings alone.
func NewConfig(settings Settings) (*Config, error) {
	return resolve(settings, nil, func(_ []*C.char, e *cError) *cSettings { return C.chaos_settings_new(e) })
}

// LoadConfig reads a file. The settings, which may be nil, win over it.
func LoadConfig(path string, settings Settings) (*Config, error) {
	return resolve(settings, []string{path}, func(t []*C.char, e *cError) *cSettings {
		return C.chaos_settings_load(t[0], e)
	})
}

// ParseConfig is LoadConfig for the text of a file.
func ParseConfig(text string, settings Settings) (*Config, error) {
	return resolve(settings, []string{text}, func(t []*C.char, e *cError) *cSettings {
		return C.chaos_settings_parse(t[0], nil, e)
	})
}

// With returns a config with these keys changed. Defaults that were filled in stay.
func (c *Config) With(settings Settings) (*Config, error) {
	text, err := c.Format()
	if err != nil {
		return nil, err
	}
	return ParseConfig(text, settings)
}

// Format returns the text of a file that gives the same config.
func (c *Config) Format() (string, error) {
	defer runtime.KeepAlive(c.c)
	return takeText(func(e *cError) *C.char { return C.chaos_config_format(c.c.pointer, e) })
}

// MarshalJSON returns what "chaos config" prints.
func (c *Config) MarshalJSON() ([]byte, error) {
	defer runtime.KeepAlive(c.c)
	text, err := takeText(func(e *cError) *C.char { return C.chaos_config_json(c.c.pointer, e) })
	return []byte(text), err
}

// lookUp does nothing for a key with a NUL, which no config has.
func (c *Config) lookUp(key string, use func(config *cConfig, key *C.char)) {
	defer runtime.KeepAlive(c.c)
	_ = withTexts([]string{key}, func(t []*C.char) error {
		use(c.c.pointer, t[0])
		return nil
	})
}

// Text returns a value such as "kernel", or "vif.mac" for the vif at this index, or else "".
func (c *Config) Text(key string, index uint32) (value string) {
	c.lookUp(key, func(config *cConfig, key *C.char) {
		value = C.GoString(C.chaos_config_get_string(config, key, C.uint32_t(index)))
	})
	return value
}

// Number is the same for a number. Sizes are in MiB, and a list gives its length.
func (c *Config) Number(key string, index uint32) (value uint64) {
	c.lookUp(key, func(config *cConfig, key *C.char) {
		value = uint64(C.chaos_config_get_number(config, key, C.uint32_t(index)))
	})
	return value
}

// Label returns the value of a label, and whether there is one.
func (c *Config) Label(key string) (value string, ok bool) {
	c.lookUp(key, func(config *cConfig, key *C.char) {
		text := C.chaos_config_label(config, key)
		value, ok = C.GoString(text), text != nil
	})
	return value, ok
}

// Warnings returns a line for each of the file's keys that was ignored.
func (c *Config) Warnings() []string {
	defer runtime.KeepAlive(c.c)
	return eachText(func(i C.uint32_t) *C.char { return C.chaos_config_warning(c.c.pointer, i) })
}
