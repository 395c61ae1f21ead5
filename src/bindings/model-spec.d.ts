export type ModelSpec = {
      /** What to call the model in tables and charts. */
      name?: string;
      /** Filling, scaling, outliers and balancing, fitted on the training rows. */
      prepare?: Prepare;
      /** Ways of choosing the inputs, applied in turn. */
      select?: Select[];
      /** A search for settings within the training rows. */
      tune?: { method?: "grid" | "random" | "bayesian"; trials?: number; folds?: number; order?: "time" | "blocks" | "shuffled"; days?: number; space?: Record<string, unknown[] | { min: number; max: number }> };
      /** A second model that learns this one's errors on held-out training rows. */
      correct?: ModelSpec;
      /** With correct, the latest share of the training rows to hold out. By default 0.2. */
      holdOut?: number;
} & (
  | {
      /** A blend of several models and the baselines, weighted by the errors that each has made so far. */
      kind: "auto";
      /** Scales the number of training rows, and with it the time taken. @default 1 */
      effort?: number;
      /** Whether the history of other sites adds training rows. @default true */
      pooling?: boolean;
    }
  | {
      /** The classical model of a series from its own past values and errors, around its daily or weekly cycle. */
      kind: "arima";
      /** Whether the order is chosen by BIC, up to p, d and q, or fixed at them. @default "auto" */
      order?: "auto" | "fixed";
      /** Autoregressive terms. @default 3 */
      p?: number;
      /** Times that the series is differenced. @default 1 */
      d?: number;
      /** Moving-average terms. @default 2 */
      q?: number;
      /** Whether each hour of the day (or day of the week, in daily data) may have its own mean. @default true */
      cycle?: boolean;
      /** How many of the latest readings the model is fitted on. @default 4000 */
      history?: number;
    }
  | {
      /** Carries the last measured value forward. */
      kind: "persistence";
    }
  | {
      /** Repeats the latest reading at the same hour of the day. */
      kind: "same-hour-yesterday";
    }
  | {
      /** The mean of past readings in the same month and at the same hour. */
      kind: "climatology";
    }
  | {
      /** Several models, joined by another that learns from their out-of-fold predictions. */
      kind: "stack";
      /** The models to combine. */
      models?: ModelSpec[];
      /** The model that joins them. By default ridge, or logistic for classes. */
      combiner?: ModelSpec;
      /** How many folds, from 2 to 20. By default 5. */
      folds?: number;
      /** How the folds are cut. By default blocks. */
      order?: "time" | "blocks" | "shuffled";
    }
  | {
      /** A weighted sum of the inputs, fitted by least squares. */
      kind: "linear";
    }
  | {
      /** Linear regression with its coefficients held small, which steadies it when inputs are alike. */
      kind: "ridge";
      /** Penalty on squared coefficients, against the summed squared error. @default 1 */
      l2?: number;
    }
  | {
      /** Linear regression that drops the inputs which help least. */
      kind: "lasso";
      /** Penalty on absolute coefficients, against half the mean squared error. @default 0.005 */
      l1?: number;
    }
  | {
      /** The lasso with a ridge penalty too, so that inputs which are alike stay or go together. */
      kind: "elastic-net";
      /** Penalty on absolute coefficients, against half the mean squared error. @default 0.005 */
      l1?: number;
      /** Penalty on squared coefficients, against the mean squared error. @default 0.005 */
      l2?: number;
    }
  | {
      /** The probability of each class, from weighted sums of the inputs. */
      kind: "logistic";
      /** Penalty on squared coefficients, against twice the summed log loss. @default 1 */
      l2?: number;
      /** The most steps that the solver takes. @default 500 */
      iterations?: number;
    }
  | {
      /** The average of the training rows most like the new one. */
      kind: "knn";
      /** How many rows are averaged. @default 5 */
      neighbors?: number;
      /** Whether all count alike, or nearer ones count more. @default "uniform" */
      weights?: "uniform" | "distance";
      /** With more training rows than this, a random sample of this size is used, and a note says so. @default 100000 */
      maxRows?: number;
    }
  | {
      /** A linear regression for each new row, fitted to the training rows near it. */
      kind: "locally-weighted";
      /** How many rows each regression uses. 0 takes four times the root of the rows, or four for each input if that is more. @default 0 */
      neighbors?: number;
      /** Penalty on each regression's squared coefficients. @default 3 */
      l2?: number;
      /** With more training rows than this, a random sample of this size is used, and a note says so. @default 100000 */
      maxRows?: number;
    }
  | {
      /** One tree of yes-or-no questions about the inputs: quick and easy to follow, but coarse. */
      kind: "decision-tree";
      /** The most questions from the root to a leaf. @default 10 */
      maxDepth?: number;
      /** The fewest rows in a leaf. More is smoother. @default 5 */
      minLeaf?: number;
      /** The fewest rows in a node that may be split. @default 2 */
      minSplit?: number;
      /** The share of the inputs drawn for each split. @default 1 */
      featureFraction?: number;
      /** The most ranges that an input is cut into. Fewer is faster. @default 255 */
      bins?: number;
    }
  | {
      /** The mean of many deep trees, each grown on a random sample of the rows. */
      kind: "random-forest";
      /** How many trees to average. More is steadier and slower. @default 100 */
      trees?: number;
      /** The most questions from the root to a leaf. @default 30 */
      maxDepth?: number;
      /** The fewest rows in a leaf. More is smoother. @default 2 */
      minLeaf?: number;
      /** The fewest rows in a node that may be split. @default 2 */
      minSplit?: number;
      /** The share of the inputs drawn for each split. @default 0.5 */
      featureFraction?: number;
      /** The share of the rows drawn for each tree. @default 1 */
      rowFraction?: number;
      /** Draw the rows with replacement. @default true */
      bootstrap?: boolean;
      /** The most ranges that an input is cut into. Fewer is faster. @default 255 */
      bins?: number;
    }
  | {
      /** A forest whose trees draw their thresholds at random, which makes it smoother. */
      kind: "extra-trees";
      /** How many trees to average. More is steadier and slower. @default 100 */
      trees?: number;
      /** The most questions from the root to a leaf. @default 30 */
      maxDepth?: number;
      /** The fewest rows in a leaf. More is smoother. @default 2 */
      minLeaf?: number;
      /** The fewest rows in a node that may be split. @default 2 */
      minSplit?: number;
      /** The share of the inputs drawn for each split. @default 1 */
      featureFraction?: number;
      /** The share of the rows drawn for each tree. @default 1 */
      rowFraction?: number;
      /** Draw the rows with replacement. @default false */
      bootstrap?: boolean;
      /** The most ranges that an input is cut into. Fewer is faster. @default 255 */
      bins?: number;
    }
  | {
      /** Small trees that each correct the errors of those before, as in XGBoost and LightGBM. */
      kind: "boosting";
      /** Split the best leaf first, as LightGBM does, or every leaf down to maxDepth, as XGBoost does. @default "leafwise" */
      growth?: "leafwise" | "depthwise";
      /** How many rounds of trees to add. @default 200 */
      trees?: number;
      /** The share of each tree's correction to keep. @default 0.05 */
      learningRate?: number;
      /** The most questions from the root to a leaf. @default 8 */
      maxDepth?: number;
      /** The most leaves in a tree, in leafwise growth only. @default 31 */
      leaves?: number;
      /** The fewest rows in a leaf. More is smoother. @default 20 */
      minLeaf?: number;
      /** The least fall in the squared error that is worth a split. @default 0 */
      minGain?: number;
      /** The share of the rows drawn for each tree. @default 1 */
      rowFraction?: number;
      /** The share of the inputs drawn for each tree. @default 1 */
      featureFraction?: number;
      /** The penalty on the size of a leaf's value. @default 0 */
      l1?: number;
      /** The penalty on the square of a leaf's value. @default 1 */
      l2?: number;
      /** The most ranges that an input is cut into. Fewer is faster. @default 255 */
      bins?: number;
      /** Try one random threshold for each input, which resists noise. @default false */
      randomThresholds?: boolean;
      /** Predict the mean (squared) or a quantile. Classes always use the softmax loss. @default "squared" */
      loss?: "squared" | "quantile";
      /** The quantile that the quantile loss predicts. @default 0.5 */
      quantile?: number;
      /** In place of rowFraction, keep the rows with large errors and sample the rest. @default false */
      goss?: boolean;
      /** With goss, the share of the rows kept for their large errors. @default 0.2 */
      topFraction?: number;
      /** With goss, the share of all rows drawn from the rest. @default 0.1 */
      otherFraction?: number;
      /** Drop some earlier trees while each new one is fitted. @default false */
      dart?: boolean;
      /** With dart, the chance that an earlier tree is dropped. @default 0.1 */
      dropRate?: number;
      /** With dart, the chance that a round drops nothing. @default 0.5 */
      skipDrop?: number;
      /** Stop after this many rounds without a gain on the validation rows, or else on the last tenth. 0 never stops. @default 0 */
      patience?: number;
    }
  | {
      /** A smooth or flat surface that ignores small errors and is not pulled far by large ones. */
      kind: "svr";
      /** A smooth surface, or a flat one. A flat one uses every row. @default "rbf" */
      kernel?: "rbf" | "linear";
      /** The cost of an error. Higher follows the rows more closely. @default 1 */
      c?: number;
      /** Errors up to this size cost nothing. @default 0.1 */
      epsilon?: number;
      /** How fast a row's influence fades with distance. 0 takes one over the inputs' total variance. @default 0 */
      gamma?: number;
      /** When the rbf solver stops, as a share of the target's standard deviation. @default 0.001 */
      tolerance?: number;
      /** With more training rows than this, a random sample of this size is used, and a note says so. @default 20000 */
      maxRows?: number;
    }
  | {
      /** A neural network that sees all its inputs at once. */
      kind: "mlp";
      /** The units in each hidden layer. @default [64] */
      hidden?: number[];
      /** The curve that each unit applies. Gates always use the sigmoid. @default "relu" */
      activation?: "relu" | "tanh" | "sigmoid";
      /** Passes over the training rows. @default 40 */
      epochs?: number;
      /** The rows behind each update. @default 32 */
      batchSize?: number;
      /** The size of Adam's steps. @default 0.003 */
      learningRate?: number;
      /** Each update shrinks the weights by this times the learning rate. @default 0 */
      weightDecay?: number;
      /** A longer gradient is cut to this length. 0 never cuts. @default 1 */
      clip?: number;
      /** With validation rows, stop after this many epochs without gain and keep the best. 0 never stops. @default 5 */
      patience?: number;
    }
  | {
      /** A neural network that reads past steps in order and carries a state from one to the next. */
      kind: "rnn";
      /** The units in each hidden layer. @default [32] */
      hidden?: number[];
      /** The past steps that a row holds. @default 24 */
      steps?: number;
      /** The curve that each unit applies. Gates always use the sigmoid. @default "tanh" */
      activation?: "tanh" | "relu" | "sigmoid";
      /** Passes over the training rows. @default 15 */
      epochs?: number;
      /** The rows behind each update. @default 32 */
      batchSize?: number;
      /** The size of Adam's steps. @default 0.003 */
      learningRate?: number;
      /** Each update shrinks the weights by this times the learning rate. @default 0 */
      weightDecay?: number;
      /** A longer gradient is cut to this length. 0 never cuts. @default 1 */
      clip?: number;
      /** With validation rows, stop after this many epochs without gain and keep the best. 0 never stops. @default 5 */
      patience?: number;
    }
  | {
      /** A recurrent network with two gates that decide what to remember. */
      kind: "gru";
      /** The units in each hidden layer. @default [32] */
      hidden?: number[];
      /** The past steps that a row holds. @default 24 */
      steps?: number;
      /** The curve that each unit applies. Gates always use the sigmoid. @default "tanh" */
      activation?: "tanh" | "relu" | "sigmoid";
      /** Passes over the training rows. @default 15 */
      epochs?: number;
      /** The rows behind each update. @default 32 */
      batchSize?: number;
      /** The size of Adam's steps. @default 0.003 */
      learningRate?: number;
      /** Each update shrinks the weights by this times the learning rate. @default 0 */
      weightDecay?: number;
      /** A longer gradient is cut to this length. 0 never cuts. @default 1 */
      clip?: number;
      /** With validation rows, stop after this many epochs without gain and keep the best. 0 never stops. @default 5 */
      patience?: number;
    }
  | {
      /** A recurrent network with a memory cell and three gates. */
      kind: "lstm";
      /** The units in each hidden layer. @default [32] */
      hidden?: number[];
      /** The past steps that a row holds. @default 24 */
      steps?: number;
      /** The curve that each unit applies. Gates always use the sigmoid. @default "tanh" */
      activation?: "tanh" | "relu" | "sigmoid";
      /** Passes over the training rows. @default 15 */
      epochs?: number;
      /** The rows behind each update. @default 32 */
      batchSize?: number;
      /** The size of Adam's steps. @default 0.003 */
      learningRate?: number;
      /** Each update shrinks the weights by this times the learning rate. @default 0 */
      weightDecay?: number;
      /** A longer gradient is cut to this length. 0 never cuts. @default 1 */
      clip?: number;
      /** With validation rows, stop after this many epochs without gain and keep the best. 0 never stops. @default 5 */
      patience?: number;
    }
);
