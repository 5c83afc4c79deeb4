/* The commands. Each leaves its error in the run, or any exit status but 0. */
#ifndef KTICKS_COMMANDS_COMMANDS_H
#define KTICKS_COMMANDS_COMMANDS_H

#include "cli/run.h"

/* Ends with a NULL name. */
extern const struct command commands[];

bool command_report(struct run *run);
bool command_save(struct run *run);
bool command_merge(struct run *run);
bool command_compare(struct run *run);
bool command_watch(struct run *run);
bool command_log(struct run *run);
bool command_modules(struct run *run);
bool command_annotate(struct run *run);
bool command_triage(struct run *run);
bool command_check(struct run *run);
bool command_enable(struct run *run);
bool command_reset(struct run *run);
bool command_readprofile(struct run *run);
bool command_help(struct run *run);

/* NULL if there is none. */
const struct command *find_command(const char *name);
/* With no command, the list of `all`. */
bool show_help(struct run *run, const struct command *all, const struct command *command);
extern const char readprofile_help[];
/* Only the small build has this. It fails if the command line asks for what that build lacks. */
bool check_small_build(struct run *run);

#endif
