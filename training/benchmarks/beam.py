"""Our beam search beside CTranslate2's: the same weights, batches, beam, precision and threads."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import ctranslate2
import torch
from ctranslate2.specs import TransformerSpec
from torch import nn

from rxndesk.errors import InputError
from rxndesk.models.files import find_model, load_model
from rxndesk.models.tensors import CPU
from rxndesk.models.transformer.file import KIND, Ensemble
from rxndesk.models.transformer.model import BEAM_WIDTH
from rxndesk.models.transformer.network import Transformer, padded
from rxndesk.models.transformer.search import search
from rxndesk.models.transformer.spelling import spell_source
from rxndesk.models.transformer.tokens import END, PADDING, START, Vocabulary, tokenise
from training.corpus import patent_rows
from training.products.evaluate import question_of

_BATCH, _ROUNDS = 32, 2
_END = Vocabulary(()).tokens[END]


def compare(data: Path, rows: int, model: Path) -> dict[str, Any]:
    plain, shipped = (
        Ensemble.load(load_model(path), CPU).networks[0] for path in (model, find_model(KIND))
    )
    if plain.atoms or plain.cursor:
        raise InputError("CTranslate2 can run only a model of the paper or the plain preset.")
    questions = (
        question_of(row["reaction"]) for row in islice(patent_rows(data, "mit_valid"), rows)
    )
    texts = sorted((spell_source(one.mixture).text for one in questions), key=len)
    batches = [texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH)]
    with tempfile.TemporaryDirectory() as folder:
        _converted(plain).save(folder)
        peer = ctranslate2.Translator(folder, intra_threads=torch.get_num_threads())

    def timed(translate: Callable[[list[str]], list[str]]) -> tuple[float, list[str]]:
        start = time.perf_counter()
        made = [text for batch in batches for text in translate(batch)]
        return time.perf_counter() - start, made

    engines = partial(_ours, plain), partial(_theirs, peer), partial(_ours, shipped)
    rounds = [list(map(timed, engines)) for _ in range(_ROUNDS)]
    times, made = zip(*map(min, zip(*rounds, strict=True)), strict=True)
    speeds = (round(len(texts) / seconds, 1) for seconds in times)
    return {
        "rows": len(texts),
        "a_second": dict(zip(("ours", "ctranslate2", "shipped"), speeds, strict=True)),
        "time_ratio": round(times[0] / times[1], 2),
        "same_first_choice": sum(a == b for a, b in zip(*made[:2], strict=True)),
    }


@torch.inference_mode()
def _ours(network: Transformer, batch: list[str]) -> list[str]:
    memory = network.encode(padded(list(map(network.vocabulary.encode, batch))))
    found = search([network], [memory], BEAM_WIDTH)
    return list(map(network.vocabulary.decode, found.tokens[:, 0].tolist()))


def _theirs(peer: Any, batch: list[str]) -> list[str]:
    found = peer.translate_batch(
        [[*tokenise(text), _END] for text in batch],
        beam_size=BEAM_WIDTH,
        num_hypotheses=BEAM_WIDTH,
        length_penalty=0,
    )
    return ["".join(one.hypotheses[0]) for one in found]


def _converted(network: Transformer) -> Any:
    config, weights, tokens = network.config, network.state_dict(), network.vocabulary.tokens
    spec = TransformerSpec.from_config((config.encoder_layers, config.decoder_layers), config.heads)

    def norm(target: Any, module: nn.Module) -> None:
        target.gamma, target.beta = (one.numpy() for one in module.state_dict().values())

    def linear(targets: list[Any], *modules: nn.Module) -> None:
        for target, module in zip(targets, modules, strict=True):
            for name, value in module.state_dict().items():
                setattr(target, name, value.numpy())

    layers: list[Any] = [*network.encoder, *network.decoder]
    for target, layer in zip([*spec.encoder.layer, *spec.decoder.layer], layers, strict=True):
        norm(target.self_attention.layer_norm, layer.attention.norm)
        linear(target.self_attention.linear, layer.attention.project, layer.attention.out)
        norm(target.ffn.layer_norm, layer.feed_forward[0])
        linear([target.ffn.linear_0, target.ffn.linear_1], *layer.feed_forward[1:4:2])
    for target, layer in zip(spec.decoder.layer, network.decoder_layers, strict=True):
        own = layer.source_attention
        norm(target.attention.layer_norm, own.norm)
        linear(target.attention.linear, own.project, layer.source, own.out)
    norm(spec.encoder.layer_norm, network.encoder_norm)
    norm(spec.decoder.layer_norm, network.decoder_norm)
    for table in (spec.encoder.embeddings[0], spec.decoder.embeddings, spec.decoder.projection):
        table.weight = weights["embedding"].numpy()
    for side in (spec.encoder, spec.decoder):
        side.position_encodings.encodings = network.positions.numpy()
    spec.config.unk_token, spec.config.eos_token = tokens[PADDING], tokens[END]
    spec.config.bos_token = spec.config.decoder_start_token = tokens[START]
    spec.config.layer_norm_epsilon = network.encoder_norm.eps
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.validate()
    spec.optimize()
    return spec
