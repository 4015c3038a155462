"""A made-up framework with a profile: its code, its rules, and the rulebooks of both."""

import tomllib

from uptake.catalog.profiles.fingerprints import ProfiledTree
from uptake.catalog.profiles.format import Profile
from uptake.catalog.profiles.loading import AnchoredProfile
from uptake.domain.trees import SourceTree
from uptake.objective.anchors import fingerprint_of
from uptake.objective.rulebook import rulebook_for

LOSS_FILE = "trainer/loss.py"
LOSS = """
def advantages(args, rewards):
    centred = rewards - rewards.mean(-1)
    if not args.no_std:
        centred = centred / rewards.std(-1)
    return centred


def loss(args, ratio, advantages):
    '''The policy loss.'''
    if args.loss == "cispo":
        terms = ratio.clamp(max=args.cap).detach() * advantages
    elif args.loss == "gspo":
        terms = clipped(ratio.log().mean(-1).exp(), advantages, *args.clip)
    else:
        terms = clipped(ratio, advantages, *args.clip)
    log("terms", terms.shape)
    total = terms.mean() + args.kl_coef * k3(args.ref)
    return total
"""
ARGUMENTS = """
import argparse

from trainer.loss import advantages, loss


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--loss", default="ppo", choices=["ppo", "gspo", "cispo"])
    parser.add_argument("--cap", type=float, default=5.0)
    parser.add_argument("--clip", type=float, nargs=2, default=[0.2, 0.2])
    parser.add_argument("--kl-coef", type=float, default=0.0)
    parser.add_argument("--ref", default=None)
    parser.add_argument("--samples", type=int, default=1)
    parser.add_argument("--no-std", action="store_true")
    parser.add_argument("--replay", action="store_true")
    parser.add_argument("--backend", default="fsdp")
    parser.add_argument("--lr", type=float, default=1e-6)
    parser.add_argument("--steps", type=int, default=100)
    parser.add_argument("--model", default="model")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    set_up(args.lr, args.steps, args.model, args.seed)
    loss(args, roll_out(args.samples, args.replay, args.backend), advantages(args))


if __name__ == "__main__":
    main()
"""
CODE = {LOSS_FILE: LOSS, "trainer/train.py": ARGUMENTS, "trainer/__init__.py": ""}
PROFILE = """
framework = "lab/trainer"
since = "v1.0.0"
unread_entries = ["*sft*"]

[[entries]]
name = "main"
entry = "trainer.train"
matches = "trainer.train"
style = "flags"
template = "python -m trainer.train {settings}"
base = "configs/base.yaml"

[anchors]
advantages = { path = "trainer/loss.py", symbol = "advantages" }
cispo = { path = "trainer/loss.py", symbol = "loss", names = "cap" }
clip = { path = "trainer/loss.py", symbol = "loss", names = "clip" }
total = { path = "trainer/loss.py", symbol = "loss", names = "total" }

[keys]
loss = { key = "--loss", default = "ppo" }
cap = [{ key = "--cap", default = 5.0, since = "v2.0.0" }]
clip = { key = "--clip", default = [0.2, 0.2], separator = " " }
kl = { key = "--kl-coef", default = 0 }
ref = { key = "--ref", default = "null", example = "<reference model>" }
samples = { key = "--samples", default = 1 }
no_std = { key = "--no-std", default = false }
replay = { key = "--replay", default = false }
backend = { key = "--backend", default = "fsdp" }

[[rules]]
when = { no_std = true }
gives = { scale = "none" }
anchors = "advantages"

[[rules]]
gives = { baseline = "group_mean", scale = "group_std", group_size = "samples", whitening = false }
anchors = "advantages"

[[rules]]
when = { loss = "cispo" }
gives = { surrogate = "cispo", ratio = "token", clip_low = "null", clip_high = "cap - 1" }
anchors = "cispo"

[[rules]]
when = { loss = "gspo" }
gives = { ratio = "sequence", ratio_pooled_as = "geometric" }
anchors = "clip"

[[rules]]
when = { loss = ["ppo", "gspo"] }
gives = { surrogate = "clipped", ratio = "token", clip_low = "clip[0]", clip_high = "clip[1]" }
anchors = "clip"

[[rules]]
anchors = "total"
[rules.gives]
aggregation = "token_mean"
token_mean_over = "batch"
kl_in = "loss"
kl_estimator = "k3"
kl_coefficient = "kl"
dual_clip = "null"
entropy_coefficient = 0
sampler_correction = "none"
ratio_to_sampler = false
dynamic_sampling = false
overlong_penalised = false
overlong_masked = false

[[rules]]
when = { replay = true, backend = "megatron" }
turns_on = "r3"
note = "Only on Megatron."
anchors = "total"

[[checks]]
key = "kl"
when = { kl = { above = 0 } }
needs = { ref = { set = true } }
severity = "error"
message = "A KL term needs a reference model."
anchors = "total"

[[checks]]
key = "replay"
when = { replay = true }
needs = { backend = "megatron" }
message = "Only Megatron replays routes."
anchors = "total"
"""


def anchored(text=PROFILE):
    profile = Profile.model_validate(tomllib.loads(text))
    found = fingerprint_of(SourceTree.of(CODE), profile.anchors.values())
    names = ("v1.0.0", "v2.0.0", "head")
    return AnchoredProfile(
        profile, [ProfiledTree(n, f"at-{n}", "2026-01-01", found) for n in names]
    )


def rulebook(release="v2.0.0", text=PROFILE):
    return rulebook_for(anchored(text), f"at-{release}", {})


def rulebook_of_code(files):
    profiled = anchored()
    found = fingerprint_of(SourceTree.of(files), profiled.profile.anchors.values())
    return rulebook_for(profiled, "later", found)
