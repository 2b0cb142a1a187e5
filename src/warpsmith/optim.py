"""The optimizers that TableBatchedEmbedding fuses into its update, and TableOptimizer, which decides when that is."""

from warpsmith._families.tbe.optimizers import SGD, Adagrad, Adam, Lamb, PartialRowwiseAdam, RowwiseAdagrad
from warpsmith._families.tbe.table_optimizer import TableOptimizer

__all__ = ["SGD", "Adagrad", "Adam", "Lamb", "PartialRowwiseAdam", "RowwiseAdagrad", "TableOptimizer"]

# Pickles name a class by its module, and this one will not move.
for _kind in (SGD, Adagrad, Adam, Lamb, PartialRowwiseAdam, RowwiseAdagrad):
    _kind.__module__ = __name__
