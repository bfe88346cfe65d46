// SPDX-License-Identifier: GPL-2.0-only
/* The noxs module: back ends for guests that have no XenStore. */
#include "backend.h"

#include <linux/miscdevice.h>
#include <linux/module.h>
#include <xen/xen.h>

#include "conduit.h"
#include "domain.h"
#include "hypercall.h"

static int __init noxs_init(void)
{
	int err;

	if (!xen_initial_domain())
		return -ENODEV;
	if (noxs_hypercall(NOXS_OP_VERSION, NULL) < NOXS_VERSION) {
		pr_err("noxs: this hypervisor was built without the noxs patches\n");
		return -ENODEV;
	}

	err = noxs_netdevs_init();
	if (err)
		return err;
	err = noxs_bus_init();
	if (err)
		goto exit_netdevs;
	err = xenbus_register_backend(&noxs_sysctl_driver);
	if (!err)
		err = xenbus_register_backend(&noxs_conduit_driver);
	if (err)
		goto exit_bus;
	err = noxs_domains_init();
	if (err)
		goto exit_bus;
	err = misc_register(&noxs_miscdevice);
	if (err)
		goto exit_domains;
	return 0;

exit_domains:
	noxs_domains_exit();
exit_bus:
	noxs_bus_exit();
exit_netdevs:
	noxs_netdevs_exit();
	return err;
}
module_init(noxs_init);

/* Each back end holds the module, so there is none left. */
static void __exit noxs_exit(void)
{
	misc_deregister(&noxs_miscdevice);
	noxs_domains_exit();
	noxs_bus_exit();
	noxs_grants_exit();
	noxs_netdevs_exit();
}
module_exit(noxs_exit);

MODULE_DESCRIPTION("Xen back ends without XenStore");
MODULE_LICENSE("GPL");
