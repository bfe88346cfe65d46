/* SPDX-License-Identifier: BSD-2-Clause */
/* Tell the toolstack that this image speaks noxs. */
#include "core/note.h"
#include "noxs_domain.h"

	elf_note NOXS_NOTE_NAME, NOXS_NOTE_TYPE, .long NOXS_VERSION
