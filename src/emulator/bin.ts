#!/usr/bin/env node
import { emulatorCommand } from "./command";

void emulatorCommand("plumbline-emulator").parseAsync();
