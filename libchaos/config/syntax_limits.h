/* SPDX-License-Identifier: BSD-2-Clause */
/* How much the syntax reader takes before it refuses a text. */
#ifndef CONFIG_SYNTAX_LIMITS_H
#define CONFIG_SYNTAX_LIMITS_H

#define SYNTAX_TEXT_MAX (256 * 1024)
#define SYNTAX_SETTINGS_MAX 1024
#define SYNTAX_ITEMS_MAX 1024
#define SYNTAX_DEPTH_MAX 4

#endif
