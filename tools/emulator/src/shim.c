/* The part of the emulator that needs mGBA's structs. It passes what happens to ffi.rs, which
 * declares the same types. */
#include <mgba/flags.h> /* First: the layout of mGBA's structs depends on it. */

#include <mgba-util/vfs.h>
#include <mgba/core/core.h>
#include <mgba/core/log.h>
#include <mgba/gba/core.h>
#include <mgba/internal/arm/arm.h>
#include <mgba/internal/gba/gba.h>

enum { WIDTH = 240, HEIGHT = 160, SRAM_BYTES = 0x8000, STACK_TOP = 0x03007F00 };

enum Kind { WRITE, BIOS_CALL, INSTRUCTION, GAME_LOG, GAME_ERROR };

struct Event {
    uint32_t kind, address, value, size, scanline;
    uint64_t busy;
    const char *text;
};

typedef void (*Listener)(void *context, const struct Event *event);

struct Console {
    struct mCore *core;
    struct ARMCore *cpu;
    struct GBA *gba;
    struct ARMMemory memory;
    struct ARMInterruptHandler handlers;
    uint32_t screen[WIDTH * HEIGHT];
    uint32_t mailbox, mailbox_size, lowest_stack;
    /* mGBA's clock has 32 bits, so it is folded into `busy` whenever it is read. */
    uint32_t clock;
    uint64_t busy, idle;
    /* The CPU is halted, though H-blank DMA may still write. */
    bool asleep;
    Listener listener;
    void *context;
};

/* mGBA's hooks carry no pointer of ours. This is set only during console_run_frame. */
static _Thread_local struct Console *running;

static uint32_t take_cycles(struct Console *console) {
    uint32_t before = console->clock;
    console->clock = (uint32_t)mTimingCurrentTime(&console->gba->timing);
    return console->clock - before;
}

static void emit(struct Event event) {
    if (!running->asleep) running->busy += take_cycles(running);
    event.busy = running->busy;
    event.scanline = running->gba->video.vcount;
    running->listener(running->context, &event);
}

static void on_log(struct mLogger *logger, int category, enum mLogLevel level, const char *format,
                   va_list arguments) {
    (void)logger;
    if (!running) return;
    bool by_game = strcmp(mLogCategoryId(category), "gba.debug") == 0;
    bool is_error = level & (mLOG_FATAL | mLOG_ERROR | mLOG_GAME_ERROR);
    if (!by_game && !is_error) return;
    char text[512];
    vsnprintf(text, sizeof text, format, arguments);
    emit((struct Event){
        .kind = is_error ? GAME_ERROR : GAME_LOG, .address = running->cpu->gprs[ARM_PC], .text = text});
}

/* A halted CPU sleeps inside this call, until an interrupt. */
static void on_events(struct ARMCore *cpu) {
    bool asleep = cpu->halted;
    if (asleep) running->busy += take_cycles(running);
    running->asleep = asleep;
    running->handlers.processEvents(cpu);
    running->asleep = false;
    if (asleep) running->idle += take_cycles(running);
}

static void on_thumb_swi(struct ARMCore *cpu, int number) {
    emit((struct Event){.kind = BIOS_CALL, .value = number & 0xFF});
    running->handlers.swi16(cpu, number);
}

static void on_arm_swi(struct ARMCore *cpu, int comment) {
    emit((struct Event){.kind = BIOS_CALL, .value = comment >> 16 & 0xFF});
    running->handlers.swi32(cpu, comment);
}

static void note_stack(struct ARMCore *cpu, uint32_t pointer) {
    bool main_stack = cpu->privilegeMode == MODE_SYSTEM || cpu->privilegeMode == MODE_USER;
    if (main_stack && pointer < running->lowest_stack) running->lowest_stack = pointer;
}

/* DMA and the BIOS write through the same hooks as the CPU. */
static void note_write(struct ARMCore *cpu, uint32_t address, uint32_t value, uint32_t size) {
    note_stack(cpu, cpu->gprs[ARM_SP]);
    bool hardware = address >= 0x04000000 && address < 0x08000000;
    if (hardware || address - running->mailbox < running->mailbox_size) {
        emit((struct Event){.kind = WRITE, .address = address, .value = value, .size = size});
    }
}

static void on_store8(struct ARMCore *cpu, uint32_t address, int8_t value, int *cycles) {
    note_write(cpu, address, (uint8_t)value, 1);
    running->memory.store8(cpu, address, value, cycles);
}

static void on_store16(struct ARMCore *cpu, uint32_t address, int16_t value, int *cycles) {
    note_write(cpu, address, (uint16_t)value, 2);
    running->memory.store16(cpu, address, value, cycles);
}

static void on_store32(struct ARMCore *cpu, uint32_t address, int32_t value, int *cycles) {
    note_write(cpu, address, value, 4);
    running->memory.store32(cpu, address, value, cycles);
}

static uint32_t on_store_multiple(struct ARMCore *cpu, uint32_t base, int registers,
                                  enum LSMDirection direction, int *cycles) {
    uint32_t address = base;
    if (direction & LSM_D) address -= 4 * __builtin_popcount(registers);
    if (direction == LSM_IB || direction == LSM_DA) address += 4;
    if (base == (uint32_t)cpu->gprs[ARM_SP]) note_stack(cpu, address);
    for (int number = 0; number < 16; number++) {
        if (!(registers >> number & 1)) continue;
        note_write(cpu, address, cpu->gprs[number], 4);
        address += 4;
    }
    return running->memory.storeMultiple(cpu, base, registers, direction, cycles);
}

void console_install_logger(void) {
    static struct mLogger logger = {.log = on_log};
    mLogSetDefaultLogger(&logger);
}

void console_free(struct Console *console) {
    mCoreConfigDeinit(&console->core->config);
    console->core->deinit(console->core);
    free(console);
}

struct Console *console_new(const uint8_t *rom, size_t size, uint32_t mailbox, uint32_t mailbox_size) {
    struct Console *console = calloc(1, sizeof *console);
    struct mCore *core = GBACoreCreate();
    if (!console || !core || !core->init(core)) abort();
    console->core = core;
    console->cpu = core->cpu;
    console->gba = core->board;
    mCoreInitConfig(core, NULL);
    core->setVideoBuffer(core, (void *)console->screen, WIDTH);
    if (!core->loadROM(core, VFileMemChunk(rom, size))) {
        console_free(console);
        return NULL;
    }
    core->reset(core);
    /* mGBA takes an unpadded image to fill a flash cart. This makes a read past its end a game error. */
    console->gba->memory.romSize = size;
    /* Otherwise mGBA may skip a busy wait, and its cycles would not be counted. */
    console->gba->idleOptimization = IDLE_LOOP_IGNORE;
    console->gba->allowOpposingDirections = true;
    console->mailbox = mailbox;
    console->mailbox_size = mailbox_size;
    console->lowest_stack = STACK_TOP;
    console->memory = console->cpu->memory;
    console->handlers = console->cpu->irqh;
    take_cycles(console);
    return console;
}

static void set_hooks(struct ARMCore *cpu, const struct ARMMemory *memory,
                      const struct ARMInterruptHandler *handlers) {
    cpu->memory.store8 = memory->store8;
    cpu->memory.store16 = memory->store16;
    cpu->memory.store32 = memory->store32;
    cpu->memory.storeMultiple = memory->storeMultiple;
    cpu->irqh.processEvents = handlers->processEvents;
    cpu->irqh.swi16 = handlers->swi16;
    cpu->irqh.swi32 = handlers->swi32;
}

static void trace_frame(struct Console *console) {
    struct ARMCore *cpu = console->cpu;
    uint32_t frame = console->gba->video.frameCounter;
    while (frame == console->gba->video.frameCounter) {
        if (cpu->cycles >= cpu->nextEvent) {
            on_events(cpu);
            continue;
        }
        /* Between instructions, the program counter is one ahead. */
        uint32_t width = cpu->executionMode == MODE_THUMB ? 2 : 4;
        emit((struct Event){.kind = INSTRUCTION, .address = cpu->gprs[ARM_PC] - width});
        console->core->step(console->core);
    }
}

struct Totals {
    uint64_t busy, idle;
    uint32_t stack_bytes;
};

/* Runs until the next vertical blank begins. */
struct Totals console_run_frame(struct Console *console, uint32_t keys, bool trace, Listener listener,
                                void *context) {
    static const struct ARMMemory memory = {
        .store8 = on_store8, .store16 = on_store16, .store32 = on_store32, .storeMultiple = on_store_multiple};
    static const struct ARMInterruptHandler handlers = {
        .processEvents = on_events, .swi16 = on_thumb_swi, .swi32 = on_arm_swi};
    console->core->setKeys(console->core, keys);
    console->listener = listener;
    console->context = context;
    running = console;
    set_hooks(console->cpu, &memory, &handlers);
    if (trace) {
        trace_frame(console);
    } else {
        console->core->runFrame(console->core);
    }
    set_hooks(console->cpu, &console->memory, &console->handlers);
    running = NULL;
    console->busy += take_cycles(console);
    return (struct Totals){console->busy, console->idle, STACK_TOP - console->lowest_stack};
}

const uint32_t *console_screen(const struct Console *console) { return console->screen; }

/* Has no side effects, and sees what was last written to a write-only register. */
uint8_t console_read(const struct Console *console, uint32_t address) {
    if (address - 0x04000000 < sizeof console->gba->memory.io) {
        return ((const uint8_t *)console->gba->memory.io)[address - 0x04000000];
    }
    return console->core->rawRead8(console->core, address, -1);
}

void console_hide_background(struct Console *console, uint32_t layer) {
    console->core->enableVideoLayer(console->core, layer, false);
}

void console_write_video(struct Console *console, uint32_t address, uint16_t value) {
    console->core->rawWrite16(console->core, address, -1, value);
}

void console_stop_drawing(struct Console *console) {
    console->gba->video.frameskip = console->gba->video.frameskipCounter = INT32_MAX;
}

/* For work RAM only. */
void console_write(struct Console *console, uint32_t address, uint8_t value) {
    console->core->rawWrite8(console->core, address, -1, value);
}

/* The 32 KB of SRAM, fitted now if the game has not used any; NULL if it chose another kind of chip. */
uint8_t *console_sram(struct Console *console) {
    struct GBASavedata *save = &console->gba->memory.savedata;
    if (save->type == SAVEDATA_AUTODETECT) GBASavedataForceType(save, SAVEDATA_SRAM);
    return GBASavedataSize(save) == SRAM_BYTES ? save->data : NULL;
}
