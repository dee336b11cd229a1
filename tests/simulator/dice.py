"""The only source of chance, so that a seed repeats a run exactly."""

from random import Random


class Dice(Random):
    trouble = 1.0  # scales every mishap; 0 for a run in which nothing goes wrong

    def chance(self, probability):
        return self.random() < probability

    def mishap(self, probability):
        return self.random() < probability * self.trouble

    def pick(self, *choices):
        return choices[int(self.random() * len(choices))]
