package dev.waybill.files.format.json.plan;

import dev.waybill.files.format.typing.ColumnWriter;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.DensityAwareVector;
import org.apache.arrow.vector.FieldVector;
import org.jspecify.annotations.Nullable;

/**
 * Gives the vectors of a batch the room that those of an earlier one took, so that they seldom
 * grow. Thread-safe.
 */
final class VectorSizes {
  private static final double USUAL_TEXT = 16;
  private static final double SPARE = 1.05;

  /** Fewer are likely to be huge, and unlike each other. */
  private static final int FEWEST_ROWS = 16;

  /** What a vector took in its batch. */
  private record Size(int values, int bytes) {}

  /** Of all vectors and their children, parents first. */
  private record Sizes(int textBytes, List<Size> each) {}

  private volatile @Nullable Sizes last;

  /** Allocates vectors for so many rows, which are made from so much text. */
  void allocate(List<FieldVector> vectors, int rows, int textBytes) {
    Sizes sizes = rows < FEWEST_ROWS ? null : last;
    List<FieldVector> all = withChildren(vectors, new ArrayList<>());
    for (int i = 0; i < all.size(); i++) {
      int values = rows;
      double density = all.get(i) instanceof BaseVariableWidthVector ? USUAL_TEXT : 1;
      if (sizes != null && i >= vectors.size()) {
        values = (int) (sizes.each.get(i).values * scale(sizes, textBytes));
      }
      if (sizes != null && sizes.each.get(i).bytes > 0) {
        double bytes = sizes.each.get(i).bytes * scale(sizes, textBytes) + ColumnWriter.TEXT_SLACK;
        density = bytes / (values + 1);
      }
      // Left to itself, Arrow expects five items a list, at each depth again.
      if (all.get(i) instanceof DensityAwareVector growing) {
        growing.setInitialCapacity(values + 1, density);
      } else {
        all.get(i).setInitialCapacity(values + 1);
      }
    }
    vectors.forEach(FieldVector::allocateNew);
  }

  /** Much more text is most likely one long value, which leaves the other columns as they were. */
  private static double scale(Sizes sizes, int textBytes) {
    return Math.min(2, SPARE * textBytes / sizes.textBytes);
  }

  /** Takes note of vectors that are complete. */
  void learn(List<FieldVector> vectors, int rows, int textBytes) {
    if (rows < FEWEST_ROWS) {
      return;
    }
    List<Size> each = new ArrayList<>();
    for (FieldVector vector : withChildren(vectors, new ArrayList<>())) {
      int bytes = vector instanceof BaseVariableWidthVector text ? text.sizeOfValueBuffer() : 0;
      each.add(new Size(vector.getValueCount(), bytes));
    }
    last = new Sizes(textBytes, each);
  }

  private static List<FieldVector> withChildren(List<FieldVector> vectors, List<FieldVector> all) {
    all.addAll(vectors);
    for (FieldVector vector : vectors) {
      withChildren(vector.getChildrenFromFields(), all);
    }
    return all;
  }
}
