"""For a few steps of training, compiling takes far longer than the steps do."""

import keras


def train_eagerly(monkeypatch):
    compile_model = keras.Model.compile

    def eagerly(model, *args, **options):
        options |= {"run_eagerly": True, "jit_compile": False, "steps_per_execution": 1}
        compile_model(model, *args, **options)

    monkeypatch.setattr(keras.Model, "compile", eagerly)
    monkeypatch.setattr("gc.collect", lambda: 0)  # nothing compiled is left to free
