//! Programs that run other commands, and where each keeps the command that it runs.

use super::{
    Command, Word,
    tree::{Input, Reader, Scope},
};
use crate::limits;

#[derive(Clone, Copy)]
enum Inner {
    /// The words that follow the options and this many operands.
    Words(usize),
    /// The same, but joined and read as shell text.
    Text(usize),
    /// Like `Words(0)`, and the wrapper adds operands of its own.
    Fed,
    AfterDashes,
    /// The value of one of these options, read as shell text.
    Option(&'static str),
}

struct Wrapper {
    programs: &'static str,
    /// Subcommands; `a|b` is a choice.
    path: &'static str,
    /// Options that take the next word.
    valued: &'static str,
    inner: Inner,
    remote: bool,
}

const fn local(programs: &'static str, path: &'static str, valued: &'static str, inner: Inner) -> Wrapper {
    Wrapper { programs, path, valued, inner, remote: false }
}

const fn remote(programs: &'static str, path: &'static str, valued: &'static str, inner: Inner) -> Wrapper {
    Wrapper { programs, path, valued, inner, remote: true }
}

const CONTAINER_OPTIONS: &str = "-e -u -w -v -p -f -H -l -m -h --env --env-file --user --workdir --volume --publish --name \
    --network --net --entrypoint --platform --mount --file --project-name --profile --context --label --memory --cpus \
    --volumes-from --add-host --restart --hostname --gpus --pid --cap-add --device --index --pull --link";
const ENVIRONMENT_OPTIONS: &str =
    "-p -n -w -e --package --name --prefix --with --python --from --filter --project --env-file";

use Inner::{AfterDashes, Fed, Option as OptionValue, Text, Words};

const WRAPPERS: &[Wrapper] = &[
    local("sudo doas", "", "-u -g -h -p -C -D -R -T -U --user --group --chdir --prompt", Words(0)),
    local("env genv", "", "-u -C -P --unset --chdir", Words(0)),
    local(
        "command builtin exec time gtime nohup noglob nocorrect setsid chronic unbuffer coproc",
        "",
        "-a -o -f",
        Words(0),
    ),
    local("nice ionice caffeinate stdbuf gstdbuf taskpolicy", "", "-n -t -w -c -o -e", Words(0)),
    local("arch xcrun entr cross-env proxychains proxychains4 busybox", "", "-arch -sdk --sdk", Words(0)),
    local("sshpass", "", "-p -f", Words(0)),
    local("timeout gtimeout flock lockf chroot script", "", "-s -k -t -w --signal --kill-after", Words(1)),
    local("xargs gxargs", "", "-I -J -L -n -P -R -S -s -E -d -a --max-args --max-procs --delimiter", Fed),
    local("parallel", "", "-j -n -N --jobs", Fed),
    local("xcrun", "simctl spawn", "", Words(1)),
    local("repo gita mr", "", "", OptionValue("-c")),
    local("eval", "", "", Text(0)),
    local("watch", "", "-n --interval", Text(0)),
    local("trap hyperfine", "", "-w -r --warmup --runs", Text(0)),
    local("su runuser flock nix-shell", "", "", OptionValue("-c --command --run")),
    local("git", "submodule foreach", "-C -c", Text(0)),
    local("git", "bisect run", "-C -c", Words(0)),
    local("git", "rebase", "-C -c", OptionValue("-x --exec")),
    local("tmux", "new|new-session|new-window|split-window|send-keys", "-s -n -t -c", Text(0)),
    local("launchctl direnv", "asuser|exec", "", Words(1)),
    local("npx bunx pnpx uvx", "", ENVIRONMENT_OPTIONS, Words(0)),
    local("npm pnpm yarn bun bundle rbenv pyenv asdf", "exec|dlx|x", ENVIRONMENT_OPTIONS, Words(0)),
    local("uv poetry pipenv pipx pdm hatch conda mamba micromamba pixi railway", "run", ENVIRONMENT_OPTIONS, Words(0)),
    local("op doppler aws-vault mise dotenv dotenvx infisical", "", "", AfterDashes),
    remote("ssh autossh mosh", "", "-b -B -c -D -E -e -F -I -i -J -L -l -M -m -O -o -p -Q -R -S -W -w", Text(1)),
    remote("docker podman nerdctl finch docker-compose podman-compose", "exec|run", CONTAINER_OPTIONS, Words(1)),
    remote("docker podman nerdctl finch", "compose|container exec|run", CONTAINER_OPTIONS, Words(1)),
    remote("kubectl oc k", "exec|run|debug", "-n -c --namespace --context", AfterDashes),
    remote("multipass lxc incus colima minikube", "exec|ssh", "", AfterDashes),
    remote("limactl", "shell", "", Words(1)),
    remote("lima orb sail", "", "-m -u", Words(0)),
    remote("adb heroku", "shell|run", "-s -a --app", Text(0)),
    remote("vagrant fly flyctl", "ssh", "", OptionValue("-c -C --command")),
    remote("gcloud", "compute ssh", "--project", OptionValue("--command")),
    remote("ansible", "", "", OptionValue("-a --args")),
];

/// `yarn prisma …` runs a project's tool, but `yarn rm …` is yarn's own.
const PROJECT_TOOLS: &str = "prisma knex sequelize sequelize-cli typeorm drizzle-kit rimraf wrangler supabase cdk sst \
    serverless sls vercel firebase mikro-orm";

pub(super) fn listed(list: &str, word: &str) -> bool {
    !word.is_empty() && list.contains(word) && list.split([' ', '|']).any(|item| item == word)
}

/// The value that follows, or is attached to, one of `options`.
pub(super) fn option_value(words: &[Word], options: &str) -> Option<Word> {
    words.iter().enumerate().find_map(|(index, word)| match word.text.split_once('=') {
        Some((name, _)) if listed(options, name) => Some(word.after(name.len() + 1)),
        _ => words.get(index + 1).filter(|_| listed(options, &word.text)).cloned(),
    })
}

impl Wrapper {
    fn after_options<'w>(&self, mut words: &'w [Word]) -> &'w [Word] {
        while let [word, rest @ ..] = words {
            let assigns = word
                .text
                .split_once('=')
                .is_some_and(|(name, _)| name.chars().all(|c| c.is_alphanumeric() || c == '_'));
            if !word.text.starts_with('-') && (!assigns || matches!(self.inner, Text(_))) {
                break;
            }
            // In `-Eu name` only the last letter can take the next word.
            let joined = word.text.strip_prefix('-').filter(|letters| !letters.starts_with('-')).unwrap_or_default();
            let first_valued = joined.char_indices().find(|(_, letter)| listed(self.valued, &format!("-{letter}")));
            let valued = listed(self.valued, &word.text) || first_valued.is_some_and(|(at, _)| at + 1 == joined.len());
            words = if valued { rest.get(1..).unwrap_or_default() } else { rest };
        }
        words
    }

    fn after_path<'w>(&self, words: &'w [Word]) -> Option<&'w [Word]> {
        self.path.split_whitespace().try_fold(words, |words, choices| {
            self.after_options(words)
                .split_first()
                .filter(|(word, _)| listed(choices, &word.text))
                .map(|(_, rest)| rest)
        })
    }

    fn after_operands<'w>(&self, words: &'w [Word], operands: usize) -> &'w [Word] {
        (0..operands).fold(self.after_options(words), |words, _| self.after_options(words.get(1..).unwrap_or_default()))
    }
}

impl Reader {
    /// Records one simple command, and whatever it runs in turn.
    pub(super) fn run(&mut self, words: &[Word], scope: &Scope, fed: bool) {
        let Some((name, arguments)) = words.split_first() else { return };
        if scope.depth >= limits::PARSED_DEPTH {
            return Word::joined(words).iter().for_each(|text| self.scan(text));
        }
        let command = Command { fed, ..Command::new(name.clone(), arguments.to_vec(), scope.remote) };
        let position = self.script.commands.len();
        let scope = scope.deeper();
        self.unwrap(&command, &scope);
        self.embedded(&command, &scope);
        self.script.commands.insert(position, command);
    }

    fn unwrap(&mut self, command: &Command, scope: &Scope) {
        let arguments = &command.arguments[..];
        match command.program.as_str() {
            "command" if arguments.first().is_some_and(|word| listed("-v -V", &word.text)) => return,
            "sudo" if arguments.first().is_some_and(|word| listed("-l --list", &word.text)) => return,
            "parallel" if command.has("--dry-run") => return,
            "zargs" => {
                return self.run(arguments.rsplit(|word| word.text == "--").next().unwrap_or_default(), scope, true);
            }
            "find" | "gfind" => return self.run_after("-exec -execdir -ok -okdir", arguments, scope),
            "fd" | "fdfind" => return self.run_after("-x -X --exec --exec-batch", arguments, scope),
            "yarn" | "pnpm" | "bun" if arguments.first().is_some_and(|tool| listed(PROJECT_TOOLS, &tool.text)) => {
                return self.run(arguments, scope, false);
            }
            _ => {}
        }
        for wrapper in WRAPPERS.iter().filter(|wrapper| listed(wrapper.programs, &command.program)) {
            let Some(words) = wrapper.after_path(arguments) else { continue };
            let scope = Scope { remote: scope.remote || wrapper.remote, ..scope.clone() };
            match wrapper.inner {
                Words(operands) => self.run(wrapper.after_operands(words, operands), &scope, command.fed),
                Fed => {
                    let scope = Scope { input: Input::default(), ..scope };
                    match wrapper.after_options(words) {
                        [text, ..] if text.text.contains(' ') => self.read(text, &scope),
                        inner => self.run(inner, &scope, true),
                    }
                }
                AfterDashes => {
                    let dashes = words.iter().position(|word| word.text == "--");
                    self.run(dashes.map_or(&[], |at| &words[at + 1..]), &scope, command.fed);
                }
                OptionValue(options) => option_value(words, options).iter().for_each(|text| self.read(text, &scope)),
                Text(operands) => match Word::joined(wrapper.after_operands(words, operands)) {
                    Some(text) => self.read(&text, &scope),
                    None if wrapper.remote => self.read_input_as_shell(command, &scope),
                    None => {}
                },
            }
        }
    }

    fn run_after(&mut self, options: &str, arguments: &[Word], scope: &Scope) {
        for clause in arguments.split(|word| word.text == ";" || word.text == "+") {
            if let Some(at) = clause.iter().position(|word| listed(options, &word.text)) {
                self.run(&clause[at + 1..], scope, true);
            }
        }
    }
}
