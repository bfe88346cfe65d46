// SPDX-License-Identifier: BSD-2-Clause
/* The least that starting a process can cost. It is linked statically. */
int main(void)
{
	return 0;
}
