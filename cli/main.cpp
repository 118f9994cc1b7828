#include "cli/commands.h"

int main(int count, char** words) { return int(rehome::runCommandLine(count, words)); }
