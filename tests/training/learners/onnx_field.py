"""The hub's blending of windows, with onnxruntime in place of the hub's networks."""

import numpy as np
import onnxruntime

from training.learners import maps
from training.learners.field import Field
from training.learners.windows import CELLS, SIZE, Window


class OnnxField(Field):
    def __init__(self, graph, model, pixels):
        super().__init__(model.head, None, model.resolution * SIZE, model.grid_count)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session, self.pixels = onnxruntime.InferenceSession(graph, options), pixels

    def _answer(self, left, bottom, quarter_turns):
        x, y = ((edge + CELLS / 2) * self.cell for edge in (left, bottom))
        north_up = Window(x, y, CELLS * self.cell).render(self.pixels)[::-1, :, :3].transpose(2, 0, 1)
        image = np.rot90(north_up, -quarter_turns, (1, 2))
        (answer,) = self.session.run(["maps"], {"image": image[None].copy()})[0]
        offset = (answer[maps.OFFSET][0] + 1j * answer[maps.OFFSET][1]) * 1j**quarter_turns
        answer[maps.OFFSET] = offset.real, offset.imag
        return np.rot90(answer, quarter_turns, (1, 2))[:, ::-1]
