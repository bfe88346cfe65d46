// SPDX-License-Identifier: BSD-2-Clause

package chaos

// #include <chaos.h>
import "C"

// A Network is a managed network, as it was when it was listed.
type Network struct {
	Name     string
	Subnet   string // of IPv4, such as "10.7.0.0/16"
	Subnet6  string // or ""
	Internal bool   // it has no way out
	Gateway  string
	Guests   int
}

type cNetwork = C.struct_chaos_network

// AddNetwork makes a network. It takes no notice of Gateway and Guests.
func (h *Host) AddNetwork(network Network) error {
	values := []string{network.Name, network.Subnet}
	if network.Subnet6 != "" {
		values = append(values, network.Subnet6)
	}
	return h.try(values, func(t []*C.char, e *cError) C.int {
		return C.chaos_network_add(h.host, t[0], &t[1], flag(network.Internal, C.CHAOS_NETWORK_INTERNAL), e)
	})
}

// Networks returns every managed network.
func (h *Host) Networks() ([]Network, error) {
	read := func(e *cError) **cNetwork { return C.chaos_network_list(h.host, e) }
	free := func(array **cNetwork) { C.chaos_network_list_free(array) }
	return list(h, read, free, func(c *cNetwork) (Network, error) {
		return Network{
			Name:     C.GoString(C.chaos_network_name(c)),
			Subnet:   C.GoString(C.chaos_network_subnet(c)),
			Subnet6:  C.GoString(C.chaos_network_subnet6(c)),
			Internal: C.chaos_network_flags(c)&C.CHAOS_NETWORK_INTERNAL != 0,
			Gateway:  C.GoString(C.chaos_network_gateway(c)),
			Guests:   int(C.chaos_network_guests(c)),
		}, nil
	})
}

// RemoveNetwork removes a network that nothing is on.
func (h *Host) RemoveNetwork(name string) error {
	return h.try([]string{name}, func(t []*C.char, e *cError) C.int { return C.chaos_network_remove(h.host, t[0], e) })
}
