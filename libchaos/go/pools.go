// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
import "C"

import (
	"context"
	"runtime"
)

// A Pool has shells that chaosd keeps ready, as it was when it was listed.
type Pool struct {
	Config  *Config
	Target  int
	Ready   int
	Hits    uint64
	Failure string // why it cannot be refilled
}

type cPool = C.struct_chaos_pool

// AddPool keeps this many shells ready for configs like this one, and returns when they are.
func (h *Host) AddPool(ctx context.Context, config *Config, count uint32) error {
	defer runtime.KeepAlive(config.c)
	return h.use(func() error {
		_, err := runJob(ctx, nil, func(_ []*C.char, e *cError) *C.struct_chaos_job {
			return C.chaos_job_pool_add(h.host, config.c.pointer, C.uint32_t(count), e)
		})
		return err
	})
}

// Pools returns every pool.
func (h *Host) Pools() ([]Pool, error) {
	read := func(e *cError) **cPool { return C.chaos_pool_list(h.host, e) }
	free := func(array **cPool) { C.chaos_pool_list_free(array) }
	return list(h, read, free, func(c *cPool) (Pool, error) {
		config, err := copyConfig(C.chaos_pool_config(c))
		return Pool{
			Config:  config,
			Target:  int(C.chaos_pool_target(c)),
			Ready:   int(C.chaos_pool_ready(c)),
			Hits:    uint64(C.chaos_pool_hits(c)),
			Failure: C.GoString(C.chaos_pool_failure(c)),
		}, err
	})
}

// RemovePool stops keeping that pool, and returns when its shells are gone.
func (h *Host) RemovePool(config *Config) error {
	defer runtime.KeepAlive(config.c)
	return h.try(nil, func(_ []*C.char, e *cError) C.int { return C.chaos_pool_remove(h.host, config.c.pointer, e) })
}
