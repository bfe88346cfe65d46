# SPDX-License-Identifier: BSD-2-Clause

# Looked up once, and only if a recipe needs it.
MICROPYTHON_SOURCE ?= $(eval MICROPYTHON_SOURCE := \
	$$(shell lab/tool source micropython))$(MICROPYTHON_SOURCE)

MPY := $(UK)/micropython
MPY_PORT := $(minipython_FOLDER)/port

# Where a program spends its time. The rest is built for size, which is also quicker to compile.
MPY_HOT := $(addprefix py/,bc gc malloc map mpz obj objfloat objfun objint_mpz objlist qstr \
	runtime smallint vm)
# Every recursion passes through some other part, so these go without the guard of stack.c.
MPY_UNGUARDED := $(filter-out py/objlist,$(MPY_HOT)) py/nlr py/nlrx64 py/objexcept py/objrange
MPY_PARTS := $(sort $(MPY_HOT) $(MPY_UNGUARDED) \
	$(addprefix py/,argcheck binary builtinevex builtinimport compile emitbc emitcommon emitglue \
		formatfloat lexer mpprint mpstate opmethods pairheap parse parsenum parsenumbase \
		reader runtime_utils scheduler scope sequence stream unicode vstr) \
	$(addprefix py/mod,array builtins cmath collections errno gc io math micropython struct sys) \
	$(addprefix py/obj,array attrtuple bool boundmeth cell closure code complex deque dict \
		enumerate filter generator getitemiter int map module namedtuple none object polyiter \
		property reversed set singleton slice str stringio strunicode tuple type zip) \
	$(addprefix extmod/mod,asyncio binascii deflate hashlib heapq json random re select time))
MPY_MATH := $(addprefix lib/libm_dbl/,__cos __expo2 __fpclassify __rem_pio2 __rem_pio2_large \
	__signbit __sin __tan acos acosh asin asinh atan atan2 atanh ceil copysign cos cosh erf exp \
	expm1 floor fmod frexp ldexp lgamma log log10 log1p modf nearbyint pow rint round scalbn sin \
	sinh tan tanh tgamma trunc)

mpy_objects = $(1:%=$(MPY)/obj/%.o)
MPY_HEADERS := $(addprefix $(MPY)/genhdr/,moduledefs.h qstrdefs.generated.h root_pointers.h)
MPY_CONFIG := $(MPY)/source.stamp $(wildcard $(MPY_PORT)/*.h) $(minipython_FOLDER)/guest.mk
MPY_FLAGS := -msse2 -mfpmath=sse -fno-math-errno -DNDEBUG -I$(MPY_PORT) -isystem $(MPY)/source \
	-isystem $(MPY)
MPY_COMPILER = $(CC) $(filter-out -ffreestanding -mgeneral-regs-only,$(UK_FLAGS)) $(MPY_FLAGS)

minipython_NETWORK := server
minipython_STACK_KIB := 640
minipython_FLAGS := $(MPY_FLAGS)
minipython_NEEDS := $(MPY_HEADERS) $(MPY_CONFIG)
minipython_OBJECTS := $(call mpy_objects,$(MPY_PARTS) $(MPY_MATH)) \
	$(call uk_objects,$(wildcard $(minipython_FOLDER)/*.S))
minipython_LINK := --wrap=m_malloc_fail
minipython_SAMPLES := $(minipython_FOLDER)/sample/minipython.py

.PHONY: find-micropython

# As for lwIP, a link keeps the path out of every rule.
$(MPY)/source.stamp: find-micropython
	@grep -qsx '.define MICROPY_VERSION_MINOR 25' '$(MICROPYTHON_SOURCE)/py/mpconfig.h' || { \
		echo 'MICROPYTHON_SOURCE="$(MICROPYTHON_SOURCE)" is not the folder of MicroPython 1.25' >&2; \
		exit 1; }
	@mkdir -p $(@D)
	@test -e $@ -a "$$(readlink $(MPY)/source)" = '$(abspath $(MICROPYTHON_SOURCE))' || \
		{ ln -sfn '$(abspath $(MICROPYTHON_SOURCE))' $(MPY)/source && touch $@; }

$(MPY_HEADERS): $(MPY)/genhdr.stamp ;
$(MPY)/genhdr.stamp: $(MPY_CONFIG) $(MPY_PORT)/generate $(minipython_SOURCES)
	$(call announce,GEN)
	$(Q)$(MPY_PORT)/generate $(MPY)/source $(MPY)/genhdr $(minipython_SOURCES) -- \
		$(MPY_PARTS:=.c) -- $(MPY_COMPILER)
	@touch $@

MPY_TUNING := -Os
MPY_GUARD :=
$(call mpy_objects,$(MPY_HOT) $(MPY_MATH)): MPY_TUNING = -O2
$(call mpy_objects,$(filter-out $(MPY_UNGUARDED),$(MPY_PARTS))): MPY_GUARD = -pg -mfentry
$(call mpy_objects,$(MPY_MATH)): MPY_TUNING += -fno-builtin -include math_names.h
# One power of big integers can take hours, and allocates at each step.
$(call mpy_objects,py/mpz): MPY_TUNING += -Dm_malloc=step_and_allocate
$(call mpy_objects,$(MPY_PARTS)): $(MPY_HEADERS)

$(MPY)/obj/%.o: $(MPY_CONFIG)
	$(call announce,CC)
	$(Q)$(MPY_COMPILER) $(MPY_TUNING) $(MPY_GUARD) -c -o $@ $(MPY)/source/$*.c

# The modules that are written in Python. library.S holds them.
$(MPY)/library.tar: $(wildcard $(minipython_FOLDER)/library/*.py) $(MPY_CONFIG)
	$(call announce,TAR)
	$(Q)tar --create --file $@ --format=ustar --blocking-factor=1 --mtime=@0 --owner=0 --group=0 \
		--numeric-owner --mode=644 -C $(abspath $(minipython_FOLDER)/library) \
		$(sort $(notdir $(filter %.py,$^))) -C $(abspath $(MPY))/source/extmod \
		$(patsubst %,asyncio/%.py,__init__ core event funcs lock stream)

$(call uk_objects,$(minipython_FOLDER)/library.S): $(MPY)/library.tar
$(call uk_objects,$(minipython_FOLDER)/library.S): private UK_FLAGS += -Wa,-I$(MPY)
